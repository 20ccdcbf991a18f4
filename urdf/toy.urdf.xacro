<?xml version="1.0"?>
<!-- A toy to stack, its origin under its centre. The whole part of `kind` picks a box, a ball, an
     upright cylinder, a lying cylinder or a cup. Each size runs from 0, the least, to 1. -->
<robot name="toy" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:arg name="kind" default="0"/>
  <xacro:arg name="length" default="0.5"/>
  <xacro:arg name="width" default="0.5"/>
  <xacro:arg name="height" default="0.5"/>
  <xacro:arg name="mass" default="0.15"/>
  <xacro:arg name="friction" default="0.6"/>

  <xacro:property name="kind" value="${['box', 'ball', 'upright', 'lying', 'cup'][int($(arg kind))]}"/>
  <xacro:property name="m" value="$(arg mass)"/>
  <xacro:property name="y" value="${dict(box=0.05, ball=0.058, upright=0.058, lying=0.045, cup=0.066)[kind]
      + $(arg width) * dict(box=0.02, ball=0.022, upright=0.022, lying=0.02, cup=0.024)[kind]}"/>
  <xacro:property name="x" value="${dict(box=0.07 + 0.02 * $(arg length), lying=0.08 + 0.02 * $(arg length)).get(kind, y)}"/>
  <xacro:property name="z" value="${dict(box=0.035 + 0.03 * $(arg height), upright=0.04 + 0.04 * $(arg height),
                                         cup=0.05 + 0.04 * $(arg height)).get(kind, y)}"/>
  <xacro:property name="wall" value="0.003"/>
  <xacro:property name="staves" value="10"/>
  <!-- A cup stands on its floor alone. Forty more contacts would slow Gazebo fivefold. -->
  <xacro:property name="lift" value="0.0005"/>

  <!-- The mean square distance of the mass from the centre, along each axis. -->
  <xacro:property name="xx" value="${x * x / dict(box=12, ball=20, upright=16, lying=12, cup=9)[kind]}"/>
  <xacro:property name="yy" value="${y * y / dict(box=12, ball=20, upright=16, lying=16, cup=9)[kind]}"/>
  <xacro:property name="zz" value="${z * z / dict(box=12, ball=20, upright=12, lying=16, cup=10)[kind]}"/>
  <xacro:property name="rgba" value="${dict(box='0.86 0.2 0.24 1', ball='0.95 0.75 0.2 1',
      upright='0.2 0.45 0.8 1', lying='0.55 0.35 0.7 1', cup='0.15 0.6 0.5 1')[kind]}"/>

  <xacro:macro name="part" params="xyz rpy:='0 0 0' *shape">
    <visual>
      <origin xyz="${xyz}" rpy="${rpy}"/><geometry><xacro:insert_block name="shape"/></geometry>
      <material name="paint"><color rgba="${rgba}"/></material>
    </visual>
    <collision>
      <origin xyz="${xyz}" rpy="${rpy}"/><geometry><xacro:insert_block name="shape"/></geometry>
    </collision>
  </xacro:macro>

  <xacro:macro name="walls" params="left">
    <xacro:property name="turn" value="${2 * pi * left / staves}"/>
    <xacro:part xyz="${(y - wall) / 2 * cos(turn)} ${(y - wall) / 2 * sin(turn)} ${(z + lift) / 2}" rpy="0 0 ${turn}">
      <box size="${wall} ${(y - wall) * tan(pi / staves)} ${z - lift}"/>
    </xacro:part>
    <xacro:if value="${left > 1}"><xacro:walls left="${left - 1}"/></xacro:if>
  </xacro:macro>

  <link name="body">
    <inertial>
      <origin xyz="0 0 ${z * (0.41 if kind == 'cup' else 0.5)}"/>
      <mass value="${m}"/>
      <inertia ixx="${m * (yy + zz)}" iyy="${m * (xx + zz)}" izz="${m * (xx + yy)}" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <xacro:if value="${kind == 'box'}">
      <xacro:part xyz="0 0 ${z / 2}"><box size="${x} ${y} ${z}"/></xacro:part>
    </xacro:if>
    <xacro:if value="${kind == 'ball'}">
      <xacro:part xyz="0 0 ${z / 2}"><sphere radius="${y / 2}"/></xacro:part>
    </xacro:if>
    <xacro:if value="${kind == 'upright'}">
      <xacro:part xyz="0 0 ${z / 2}"><cylinder radius="${y / 2}" length="${z}"/></xacro:part>
    </xacro:if>
    <xacro:if value="${kind == 'lying'}">
      <xacro:part xyz="0 0 ${z / 2}" rpy="0 ${pi / 2} 0"><cylinder radius="${y / 2}" length="${x}"/></xacro:part>
    </xacro:if>
    <xacro:if value="${kind == 'cup'}">
      <xacro:part xyz="0 0 ${wall / 2}"><cylinder radius="${y / 2}" length="${wall}"/></xacro:part>
      <xacro:walls left="${staves}"/>
    </xacro:if>
  </link>
  <gazebo reference="body"><mu1>$(arg friction)</mu1><mu2>$(arg friction)</mu2></gazebo>
</robot>
