<?xml version="1.0"?>
<!-- A KUKA LBR iiwa 14 R820, with the names and frames of lbr_fri_ros2_stack.
     Joint damping is the damping half of the arm's impedance controller. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="iiwa_joint" params="arm number y z axis reach speed effort damping">
    <joint name="${arm}_A${number}" type="revolute">
      <parent link="${arm}_link_${number - 1}"/>
      <child link="${arm}_link_${number}"/>
      <origin xyz="0 ${y} ${z}"/>
      <axis xyz="${axis}"/>
      <limit lower="${-radians(reach)}" upper="${radians(reach)}"
             velocity="${radians(speed)}" effort="${effort}"/>
      <dynamics damping="${damping}"/>
    </joint>
  </xacro:macro>

  <!-- A link that runs from a straight end at z = `tail` to one side of a hinge at z = `hinge`.
       Its axis lies at `y`. -->
  <xacro:macro name="iiwa_link" params="name mass radius y tail hinge side colour">
    <xacro:property name="up" value="${1 if hinge > tail else -1}"/>
    <xacro:property name="bend" value="${tail + up * 0.06}"/>
    <link name="${name}">
      <xacro:inertial mass="${mass}" x="0.13" y="0.13" z="0.22" xyz="0 ${y} ${(tail + hinge) / 2}"
                      geared="0.02"/>
      <xacro:collision xyz="0 ${y} ${(tail + hinge) / 2}">
        <cylinder radius="${radius + 0.002}" length="${up * (hinge - tail)}"/>
      </xacro:collision>
      <xacro:visual colour="graphite" xyz="0 ${y} ${tail + up * 0.001}">
        <cylinder radius="${radius + 0.0005}" length="0.003"/>
      </xacro:visual>
      <xacro:visual colour="${colour}" xyz="0 ${y} ${(tail + bend) / 2}">
        <cylinder radius="${radius}" length="0.06"/>
      </xacro:visual>
      <xacro:visual colour="${colour}" xyz="0 ${y} ${bend}"><sphere radius="${radius}"/></xacro:visual>
      <xacro:visual colour="${colour}" xyz="0 ${y + side * 0.014} ${(bend + hinge) / 2}"
                    rpy="${-atan(side * 0.028 / (hinge - bend))} 0 0">
        <cylinder radius="${radius - 0.0005}" length="${hypot(hinge - bend, 0.028)}"/>
      </xacro:visual>
      <xacro:visual colour="${colour}" xyz="0 ${y + side * 0.028} ${hinge}">
        <sphere radius="${radius}"/>
      </xacro:visual>
      <xacro:visual colour="graphite" xyz="0 ${y + side * (radius + 0.02)} ${hinge}"
                    rpy="${pi / 2} 0 0">
        <cylinder radius="0.032" length="0.016"/>
      </xacro:visual>
    </link>
  </xacro:macro>

  <xacro:macro name="iiwa14" params="arm parent xyz">
    <xacro:fixed parent="${parent}" child="${arm}_link_0" xyz="${xyz}"/>
    <link name="${arm}_link_0">
      <xacro:inertial mass="7.05" x="0.2" y="0.2" z="0.1475" xyz="0 0 0.06"/>
      <xacro:collision xyz="0 0 0.07375"><cylinder radius="0.1" length="0.1475"/></xacro:collision>
      <xacro:visual colour="graphite" xyz="0 0 0.012">
        <cylinder radius="0.118" length="0.024"/>
      </xacro:visual>
      <xacro:visual colour="silver" xyz="0 0 0.052"><cylinder radius="0.1" length="0.056"/></xacro:visual>
      <xacro:visual colour="silver" xyz="0 0 0.11375">
        <cylinder radius="0.084" length="0.0675"/>
      </xacro:visual>
    </link>
    <xacro:iiwa_link name="${arm}_link_1" mass="5.29" radius="0.08" y="0"
                     tail="0" hinge="0.2125" side="-1" colour="silver"/>
    <xacro:iiwa_link name="${arm}_link_2" mass="5.69" radius="0.074" y="0.01"
                     tail="0.228" hinge="0" side="1" colour="orange"/>
    <xacro:iiwa_link name="${arm}_link_3" mass="3.46" radius="0.072" y="0"
                     tail="0" hinge="0.192" side="1" colour="silver"/>
    <xacro:iiwa_link name="${arm}_link_4" mass="4.12" radius="0.066" y="-0.0105"
                     tail="0.2075" hinge="0" side="-1" colour="silver"/>
    <link name="${arm}_link_5">
      <xacro:inertial mass="1.56" x="0.11" y="0.11" z="0.19" xyz="0 0 0.07" geared="0.02"/>
      <xacro:collision xyz="0 0 0.07"><cylinder radius="0.066" length="0.14"/></xacro:collision>
      <xacro:visual colour="orange" xyz="0 0 0.02"><cylinder radius="0.066" length="0.04"/></xacro:visual>
      <xacro:visual colour="orange" xyz="0 0 0.04"><sphere radius="0.066"/></xacro:visual>
      <xacro:visual colour="orange" xyz="0 -0.032 0.122" rpy="0.2 0 0">
        <cylinder radius="0.04" length="0.143"/>
      </xacro:visual>
      <xacro:visual colour="orange" xyz="0 -0.044 0.1925"><sphere radius="0.044"/></xacro:visual>
    </link>
    <link name="${arm}_link_6">
      <xacro:inertial mass="2.46" x="0.12" y="0.12" z="0.14" xyz="0 0.0707 0.01" geared="0.02"/>
      <xacro:solid colour="silver" xyz="0 0.0707 0"><sphere radius="0.066"/></xacro:solid>
      <xacro:visual colour="silver" xyz="0 0.0707 0.05">
        <cylinder radius="0.053" length="0.07"/>
      </xacro:visual>
    </link>
    <link name="${arm}_link_7">
      <xacro:inertial mass="0.27" x="0.09" y="0.09" z="0.035" xyz="0 0 0.015" geared="0.02"/>
      <xacro:visual colour="blue" xyz="0 0 -0.003"><cylinder radius="0.0535" length="0.006"/></xacro:visual>
      <xacro:solid colour="silver" xyz="0 0 0.0125"><cylinder radius="0.052" length="0.025"/></xacro:solid>
      <xacro:visual colour="silver" xyz="0 0 0.03"><cylinder radius="0.0315" length="0.01"/></xacro:visual>
    </link>
    <xacro:fixed parent="${arm}_link_7" child="${arm}_link_ee" xyz="0 0 0.035"/>
    <link name="${arm}_link_ee"/>

    <xacro:iiwa_joint arm="${arm}" number="1" y="0" z="0.1475" axis="0 0 1"
                      reach="170" speed="85" effort="320" damping="110"/>
    <xacro:iiwa_joint arm="${arm}" number="2" y="-0.01" z="0.2125" axis="0 1 0"
                      reach="120" speed="85" effort="320" damping="110"/>
    <xacro:iiwa_joint arm="${arm}" number="3" y="0.01" z="0.228" axis="0 0 1"
                      reach="170" speed="100" effort="176" damping="55"/>
    <xacro:iiwa_joint arm="${arm}" number="4" y="0.0105" z="0.192" axis="0 -1 0"
                      reach="120" speed="75" effort="176" damping="55"/>
    <xacro:iiwa_joint arm="${arm}" number="5" y="-0.0105" z="0.2075" axis="0 0 1"
                      reach="170" speed="130" effort="110" damping="12"/>
    <xacro:iiwa_joint arm="${arm}" number="6" y="-0.0707" z="0.1925" axis="0 1 0"
                      reach="120" speed="135" effort="40" damping="12"/>
    <xacro:iiwa_joint arm="${arm}" number="7" y="0.0707" z="0.091" axis="0 0 1"
                      reach="175" speed="135" effort="40" damping="5"/>
  </xacro:macro>
</robot>
