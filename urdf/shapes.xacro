<?xml version="1.0"?>
<!-- Colours and solids shared by all descriptions. Primitives only, so nothing needs a mesh. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:property name="colours" value="${dict(
    orange='1 0.42 0.04 1', silver='0.78 0.79 0.81 1', graphite='0.16 0.17 0.19 1',
    blue='0.1 0.3 0.6 1', wood='0.8 0.69 0.53 1', paper='0.97 0.95 0.88 1',
    cloth='0.1 0.42 0.45 1', gold='0.95 0.75 0.2 1')}"/>

  <xacro:macro name="visual" params="colour xyz:='0 0 0' rpy:='0 0 0' *shape">
    <visual>
      <origin xyz="${xyz}" rpy="${rpy}"/>
      <geometry><xacro:insert_block name="shape"/></geometry>
      <material name="${colour}"><color rgba="${colours[colour]}"/></material>
    </visual>
  </xacro:macro>

  <xacro:macro name="collision" params="xyz:='0 0 0' *shape">
    <collision>
      <origin xyz="${xyz}"/>
      <geometry><xacro:insert_block name="shape"/></geometry>
    </collision>
  </xacro:macro>

  <xacro:macro name="solid" params="colour xyz:='0 0 0' *shape">
    <xacro:visual colour="${colour}" xyz="${xyz}"><xacro:insert_block name="shape"/></xacro:visual>
    <xacro:collision xyz="${xyz}"><xacro:insert_block name="shape"/></xacro:collision>
  </xacro:macro>

  <!-- A box's inertia, plus the motor's as it appears through a gearbox. -->
  <xacro:macro name="inertial" params="mass x y z xyz:='0 0 0' geared:=0">
    <inertial>
      <origin xyz="${xyz}"/>
      <mass value="${mass}"/>
      <inertia ixx="${mass * (y*y + z*z) / 12 + geared}" ixy="0" ixz="0"
               iyy="${mass * (x*x + z*z) / 12 + geared}" iyz="0"
               izz="${mass * (x*x + y*y) / 12 + geared}"/>
    </inertial>
  </xacro:macro>

  <!-- Both simulators read this tag. -->
  <xacro:macro name="friction" params="link mu">
    <gazebo reference="${link}"><mu1>${mu}</mu1><mu2>${mu}</mu2></gazebo>
  </xacro:macro>

  <xacro:macro name="fixed" params="parent child xyz:='0 0 0' rpy:='0 0 0'">
    <joint name="${child}_joint" type="fixed">
      <parent link="${parent}"/>
      <child link="${child}"/>
      <origin xyz="${xyz}" rpy="${rpy}"/>
    </joint>
  </xacro:macro>
</robot>
