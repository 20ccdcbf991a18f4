<?xml version="1.0"?>
<!-- A KUKA LWR 4+. Joint damping is the damping half of the arm's impedance controller. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="lwr4_joint" params="arm name number z axis reach speed effort damping">
    <joint name="${arm}_${name}_joint" type="revolute">
      <parent link="${arm}_${number - 1}_link"/>
      <child link="${arm}_${number}_link"/>
      <origin xyz="0 0 ${z}"/>
      <axis xyz="${axis}"/>
      <limit lower="${-radians(reach)}" upper="${radians(reach)}"
             velocity="${radians(speed)}" effort="${effort}"/>
      <dynamics damping="${damping}"/>
    </joint>
  </xacro:macro>

  <!-- A link that runs from a straight end at z = `tail` to one side of a hinge at z = `hinge`. -->
  <xacro:macro name="lwr4_link" params="name tail hinge side">
    <xacro:property name="up" value="${1 if hinge > tail else -1}"/>
    <link name="${name}">
      <xacro:inertial mass="2.35" x="0.11" y="0.11" z="0.2" xyz="0 0 ${(tail + hinge) / 2}"
                      geared="0.02"/>
      <xacro:collision xyz="0 0 ${(tail + hinge) / 2}">
        <cylinder radius="0.062" length="${up * (hinge - tail)}"/>
      </xacro:collision>
      <xacro:visual colour="graphite" xyz="0 0 ${tail + up * 0.003}">
        <cylinder radius="0.0605" length="0.006"/>
      </xacro:visual>
      <xacro:visual colour="orange" xyz="0 0 ${tail + up * 0.038}">
        <cylinder radius="0.06" length="0.064"/>
      </xacro:visual>
      <xacro:visual colour="orange" xyz="0 0 ${tail + up * 0.07}">
        <sphere radius="0.06"/>
      </xacro:visual>
      <xacro:visual colour="orange" xyz="0 ${side * 0.018} ${(tail + up * 0.07 + hinge) / 2}"
                    rpy="${-side * up * 0.27} 0 0">
        <cylinder radius="0.056" length="${up * (hinge - tail) - 0.065}"/>
      </xacro:visual>
      <xacro:visual colour="orange" xyz="0 ${side * 0.032} ${hinge}">
        <sphere radius="0.06"/>
      </xacro:visual>
      <xacro:visual colour="graphite" xyz="0 ${side * 0.002} ${hinge}" rpy="${pi / 2} 0 0">
        <cylinder radius="0.055" length="0.004"/>
      </xacro:visual>
    </link>
  </xacro:macro>

  <xacro:macro name="lwr4" params="arm parent xyz">
    <xacro:fixed parent="${parent}" child="${arm}_0_link" xyz="${xyz}"/>
    <link name="${arm}_0_link">
      <xacro:inertial mass="2.0" x="0.13" y="0.13" z="0.11" xyz="0 0 0.055"/>
      <xacro:visual colour="silver" xyz="0 0 0.008">
        <cylinder radius="0.085" length="0.016"/>
      </xacro:visual>
      <xacro:solid colour="orange" xyz="0 0 0.063">
        <cylinder radius="0.063" length="0.094"/>
      </xacro:solid>
    </link>
    <xacro:lwr4_link name="${arm}_1_link" tail="0" hinge="0.2005" side="-1"/>
    <xacro:lwr4_link name="${arm}_2_link" tail="0.2" hinge="0" side="1"/>
    <xacro:lwr4_link name="${arm}_3_link" tail="0" hinge="0.2" side="1"/>
    <xacro:lwr4_link name="${arm}_4_link" tail="0.2" hinge="0" side="-1"/>
    <link name="${arm}_5_link">
      <xacro:inertial mass="2.35" x="0.1" y="0.1" z="0.19" xyz="0 0 0.08" geared="0.02"/>
      <xacro:collision xyz="0 0 0.07"><cylinder radius="0.06" length="0.14"/></xacro:collision>
      <xacro:visual colour="orange" xyz="0 0 0.025">
        <cylinder radius="0.06" length="0.05"/>
      </xacro:visual>
      <xacro:visual colour="orange" xyz="0 0 0.05"><sphere radius="0.06"/></xacro:visual>
      <xacro:visual colour="orange" xyz="0 -0.032 0.125" rpy="0.3 0 0">
        <cylinder radius="0.036" length="0.135"/>
      </xacro:visual>
      <xacro:visual colour="orange" xyz="0 -0.045 0.19"><sphere radius="0.044"/></xacro:visual>
    </link>
    <link name="${arm}_6_link">
      <xacro:inertial mass="1.1" x="0.1" y="0.1" z="0.1" geared="0.02"/>
      <xacro:solid colour="silver"><sphere radius="0.066"/></xacro:solid>
    </link>
    <link name="${arm}_7_link">
      <xacro:inertial mass="0.25" x="0.07" y="0.07" z="0.03" xyz="0 0 -0.015" geared="0.02"/>
      <xacro:visual colour="graphite" xyz="0 0 -0.015">
        <cylinder radius="0.04" length="0.03"/>
      </xacro:visual>
    </link>

    <xacro:lwr4_joint arm="${arm}" name="a1" number="1" z="0.11" axis="0 0 1"
                      reach="170" speed="110" effort="176" damping="70"/>
    <xacro:lwr4_joint arm="${arm}" name="a2" number="2" z="0.2005" axis="0 -1 0"
                      reach="120" speed="110" effort="176" damping="70"/>
    <xacro:lwr4_joint arm="${arm}" name="e1" number="3" z="0.2" axis="0 0 1"
                      reach="170" speed="128" effort="100" damping="45"/>
    <xacro:lwr4_joint arm="${arm}" name="a3" number="4" z="0.2" axis="0 1 0"
                      reach="120" speed="128" effort="100" damping="45"/>
    <xacro:lwr4_joint arm="${arm}" name="a4" number="5" z="0.2" axis="0 0 1"
                      reach="170" speed="204" effort="100" damping="9"/>
    <xacro:lwr4_joint arm="${arm}" name="a5" number="6" z="0.19" axis="0 -1 0"
                      reach="120" speed="184" effort="38" damping="9"/>
    <xacro:lwr4_joint arm="${arm}" name="a6" number="7" z="0.078" axis="0 0 1"
                      reach="170" speed="184" effort="38" damping="5"/>
  </xacro:macro>
</robot>
