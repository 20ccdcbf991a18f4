<?xml version="1.0"?>
<!-- A Schunk SDH. The palm's z axis points along the fingers, and its x axis away from the thumb. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="sdh_joint"
               params="name parent child xyz axis effort lower:=-90 yaw:=0 mimic:=''">
    <joint name="${name}_joint" type="revolute">
      <parent link="${parent}"/>
      <child link="${child}"/>
      <origin xyz="${xyz}" rpy="0 0 ${yaw}"/>
      <axis xyz="${axis}"/>
      <limit lower="${radians(lower)}" upper="${pi / 2}" velocity="${radians(210)}"
             effort="${effort}"/>
      <dynamics damping="0.4"/>
      <xacro:if value="${mimic != ''}"><mimic joint="${mimic}"/></xacro:if>
    </joint>
  </xacro:macro>

  <!-- Links `${name}1` to `${name}3`, and `${name}tip` at the centre of the rounded tip. -->
  <xacro:macro name="sdh_finger" params="name">
    <link name="${name}1_link">
      <xacro:inertial mass="0.047" x="0.03" y="0.03" z="0.02" xyz="0 0 0.008" geared="0.002"/>
      <xacro:visual colour="graphite" xyz="0 0 0.008">
        <cylinder radius="0.019" length="0.016"/>
      </xacro:visual>
    </link>
    <link name="${name}2_link">
      <xacro:inertial mass="0.167" x="0.026" y="0.03" z="0.0865" xyz="0 0 0.043" geared="0.002"/>
      <xacro:collision xyz="0 0 0.043"><cylinder radius="0.012" length="0.0865"/></xacro:collision>
      <xacro:visual colour="graphite" rpy="${pi / 2} 0 0">
        <cylinder radius="0.016" length="0.032"/>
      </xacro:visual>
      <xacro:visual colour="silver" xyz="-0.001 0 0.043">
        <box size="0.022 0.028 0.0865"/>
      </xacro:visual>
      <xacro:visual colour="blue" xyz="0.011 0 0.045"><box size="0.002 0.022 0.05"/></xacro:visual>
    </link>
    <link name="${name}3_link">
      <xacro:inertial mass="0.093" x="0.02" y="0.025" z="0.0685" xyz="0 0 0.03" geared="0.002"/>
      <xacro:visual colour="graphite" rpy="${pi / 2} 0 0">
        <cylinder radius="0.012" length="0.03"/>
      </xacro:visual>
      <xacro:visual colour="silver" xyz="-0.001 0 0.022"><box size="0.017 0.024 0.044"/></xacro:visual>
      <xacro:solid colour="blue" xyz="0 0 0.02975">
        <cylinder radius="0.009" length="0.0595"/>
      </xacro:solid>
      <xacro:solid colour="blue" xyz="0 0 0.0595"><sphere radius="0.009"/></xacro:solid>
    </link>
    <link name="${name}tip_link"/>
    <xacro:friction link="${name}3_link" mu="1.5"/>

    <xacro:sdh_joint name="${name}2" parent="${name}1_link" child="${name}2_link"
                     xyz="0 0 0.0165" axis="0 1 0" effort="2.1"/>
    <xacro:sdh_joint name="${name}3" parent="${name}2_link" child="${name}3_link"
                     xyz="0 0 0.0865" axis="0 1 0" effort="1.4"/>
    <xacro:fixed parent="${name}3_link" child="${name}tip_link" xyz="0 0 0.0595"/>
  </xacro:macro>

  <xacro:macro name="sdh" params="hand parent yaw">
    <xacro:fixed parent="${parent}" child="${hand}_palm_link" rpy="0 0 ${yaw}"/>
    <link name="${hand}_palm_link">
      <xacro:inertial mass="1.029" x="0.09" y="0.09" z="0.0745" xyz="0 0 0.04"/>
      <xacro:collision xyz="0 0 0.03"><sphere radius="0.05"/></xacro:collision>
      <xacro:visual colour="graphite" xyz="0 0 0.012">
        <cylinder radius="0.036" length="0.024"/>
      </xacro:visual>
      <xacro:visual colour="silver" xyz="0 0 0.049">
        <cylinder radius="0.046" length="0.05"/>
      </xacro:visual>
      <xacro:visual colour="silver" xyz="0.01905 0.033 0.052">
        <cylinder radius="0.022" length="0.045"/>
      </xacro:visual>
      <xacro:visual colour="silver" xyz="0.01905 -0.033 0.052">
        <cylinder radius="0.022" length="0.045"/>
      </xacro:visual>
      <xacro:visual colour="silver" xyz="-0.03811 0 0.052">
        <cylinder radius="0.022" length="0.045"/>
      </xacro:visual>
    </link>

    <xacro:sdh_finger name="${hand}_finger_1"/>
    <xacro:sdh_finger name="${hand}_finger_2"/>
    <xacro:sdh_finger name="${hand}_thumb_"/>
    <xacro:sdh_joint name="${hand}_knuckle" parent="${hand}_palm_link"
                     child="${hand}_finger_11_link" xyz="0.01905 0.033 0.0745" yaw="${pi}"
                     axis="0 0 1" effort="2.1" lower="0"/>
    <xacro:sdh_joint name="${hand}_finger_21" parent="${hand}_palm_link"
                     child="${hand}_finger_21_link" xyz="0.01905 -0.033 0.0745" yaw="${pi}"
                     axis="0 0 -1" effort="2.1" lower="0" mimic="${hand}_knuckle_joint"/>
    <xacro:fixed parent="${hand}_palm_link" child="${hand}_thumb_1_link" xyz="-0.03811 0 0.0745"/>
  </xacro:macro>
</robot>
