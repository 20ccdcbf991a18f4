<?xml version="1.0"?>
<!-- A parallel gripper of no particular make. Its z axis points along the jaws, and its x axis away
     from the thumb. One jaw forks into two fingers. The other, the thumb, is 8 mm longer, so that
     it can slip under what they have raised. The joint's position is half the gap. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:property name="tip_radius" value="0.006"/>
  <xacro:property name="blade" value="0.005"/>

  <!-- A flat blade with a ball at z = `tip`. The ball stands proud of its back, so that it alone
       touches what the hand pushes. -->
  <xacro:macro name="prong" params="side y tip">
    <xacro:solid colour="blue" xyz="${side * blade / 2} ${y} ${(tip + 0.02) / 2}">
      <box size="${blade} 0.012 ${tip - 0.02}"/>
    </xacro:solid>
    <xacro:solid colour="blue" xyz="${side * tip_radius} ${y} ${tip}">
      <sphere radius="${tip_radius}"/>
    </xacro:solid>
  </xacro:macro>

  <xacro:macro name="jaw" params="hand name side width mimic:='' **prongs">
    <joint name="${hand}_${name}_joint" type="prismatic">
      <parent link="${hand}_link"/>
      <child link="${hand}_${name}_link"/>
      <origin xyz="0 0 0.07"/>
      <axis xyz="${side} 0 0"/>
      <limit lower="0" upper="0.05" velocity="0.1" effort="80"/>
      <dynamics damping="100"/>
      <xacro:if value="${mimic != ''}"><mimic joint="${mimic}"/></xacro:if>
    </joint>
    <link name="${hand}_${name}_link">
      <xacro:inertial mass="0.2" x="0.02" y="${width}" z="0.12" xyz="${side * 0.008} 0 0.03"/>
      <xacro:visual colour="silver" xyz="${side * 0.009} 0 0.011">
        <box size="0.018 ${width} 0.022"/>
      </xacro:visual>
      <xacro:insert_block name="prongs"/>
    </link>
    <xacro:friction link="${hand}_${name}_link" mu="1.5"/>
  </xacro:macro>

  <xacro:macro name="jaw_tip" params="parent name xyz">
    <xacro:fixed parent="${parent}" child="${name}" xyz="${xyz}"/>
    <link name="${name}"/>
  </xacro:macro>

  <xacro:macro name="parallel_gripper" params="hand parent yaw">
    <xacro:fixed parent="${parent}" child="${hand}_link" rpy="0 0 ${yaw}"/>
    <link name="${hand}_link">
      <xacro:inertial mass="0.9" x="0.12" y="0.07" z="0.07" xyz="0 0 0.04"/>
      <xacro:collision xyz="0 0 0.044"><box size="0.12 0.076 0.052"/></xacro:collision>
      <xacro:visual colour="graphite" xyz="0 0 0.009"><cylinder radius="0.036" length="0.018"/></xacro:visual>
      <xacro:visual colour="graphite" xyz="0 0 0.038"><box size="0.1 0.07 0.04"/></xacro:visual>
      <xacro:visual colour="orange" xyz="0 0 0.056"><box size="0.102 0.072 0.004"/></xacro:visual>
      <xacro:visual colour="graphite" xyz="0 0 0.064"><box size="0.12 0.076 0.012"/></xacro:visual>
    </link>

    <xacro:jaw hand="${hand}" name="fingers" side="1" width="0.076">
      <prongs>
        <xacro:prong side="1" y="0.03" tip="0.125"/>
        <xacro:prong side="1" y="-0.03" tip="0.125"/>
        <!-- Across from the thumb. Without it a ball sticks against one finger, and rolls out. -->
        <xacro:solid colour="silver" xyz="${blade / 2} 0 0.069">
          <box size="${blade} 0.012 0.098"/>
        </xacro:solid>
      </prongs>
    </xacro:jaw>
    <xacro:jaw hand="${hand}" name="thumb" side="-1" width="0.04" mimic="${hand}_fingers_joint">
      <prongs><xacro:prong side="-1" y="0" tip="0.133"/></prongs>
    </xacro:jaw>
    <xacro:jaw_tip parent="${hand}_fingers_link" name="${hand}_finger_1_tip_link"
                   xyz="${tip_radius} 0.03 0.125"/>
    <xacro:jaw_tip parent="${hand}_fingers_link" name="${hand}_finger_2_tip_link"
                   xyz="${tip_radius} -0.03 0.125"/>
    <xacro:jaw_tip parent="${hand}_thumb_link" name="${hand}_thumb_tip_link"
                   xyz="${-tip_radius} 0 0.133"/>
  </xacro:macro>
</robot>
