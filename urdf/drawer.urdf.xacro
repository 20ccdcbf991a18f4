<?xml version="1.0"?>
<!-- A low cabinet whose one drawer comes out towards -y. Its origin is under the middle of its face,
     and the origin of `tray` is in the middle of the drawer's floor. -->
<robot name="drawer" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="shapes.xacro"/>

  <xacro:arg name="width" default="0.165"/>
  <xacro:arg name="length" default="0.24"/>
  <xacro:arg name="handle_gap" default="0.05"/>
  <xacro:arg name="mass" default="0.5"/>
  <xacro:arg name="runner_friction" default="3"/>
  <xacro:arg name="floor_friction" default="0.5"/>

  <xacro:property name="width" value="$(arg width)"/>
  <xacro:property name="gap" value="$(arg handle_gap)"/>
  <xacro:property name="length" value="$(arg length)"/>
  <xacro:property name="board" value="0.008"/>
  <xacro:property name="outer" value="${width + 4 * board + 0.004}"/>
  <xacro:property name="depth" value="${length + 2 * board + 0.002}"/>
  <xacro:property name="front" value="${-length / 2 - board}"/>

  <!-- Spelt out, since nested macros are slow and each placement expands this file. -->
  <xacro:macro name="slab" params="colour size xyz">
    <visual>
      <origin xyz="${xyz}"/>
      <geometry><box size="${size}"/></geometry>
      <material name="${colour}"><color rgba="${colours[colour]}"/></material>
    </visual>
    <collision><origin xyz="${xyz}"/><geometry><box size="${size}"/></geometry></collision>
  </xacro:macro>

  <!-- It stands a hair above the table, so that no engine looks for contacts between the two. -->
  <link name="cabinet">
    <xacro:inertial mass="2" x="${outer}" y="${depth}" z="0.09" xyz="0 ${depth / 2} 0.045"/>
    <xacro:slab colour="cloth" size="${outer} ${depth} ${board}" xyz="0 ${depth / 2} 0.086"/>
    <xacro:slab colour="cloth" size="${outer} ${board} 0.081" xyz="0 ${depth - board / 2} 0.0415"/>
    <xacro:slab colour="cloth" size="${board} ${depth - board} 0.081"
                xyz="${(outer - board) / 2} ${(depth - board) / 2} 0.0415"/>
    <xacro:slab colour="cloth" size="${board} ${depth - board} 0.081"
                xyz="${(board - outer) / 2} ${(depth - board) / 2} 0.0415"/>
  </link>

  <link name="tray">
    <xacro:inertial mass="$(arg mass)" x="${width}" y="${length}" z="0.06" xyz="0 0 0.01"/>
    <xacro:slab colour="paper" size="${width} ${length} 0.014" xyz="0 0 -0.007"/>
    <xacro:slab colour="paper" size="${board} ${length} 0.044" xyz="${(width + board) / 2} 0 0.008"/>
    <xacro:slab colour="paper" size="${board} ${length} 0.044" xyz="${-(width + board) / 2} 0 0.008"/>
    <xacro:slab colour="paper" size="${width + 2 * board} ${board} 0.044"
                xyz="0 ${(length + board) / 2} 0.008"/>
    <xacro:slab colour="cloth" size="${outer} ${board} 0.075" xyz="0 ${front + board / 2} 0.0225"/>
    <xacro:slab colour="gold" size="0.15 0.01 0.025" xyz="0 ${front - gap - 0.005} 0.0125"/>
    <xacro:slab colour="gold" size="0.01 ${gap} 0.025" xyz="0.07 ${front - gap / 2} 0.0125"/>
    <xacro:slab colour="gold" size="0.01 ${gap} 0.025" xyz="-0.07 ${front - gap / 2} 0.0125"/>
  </link>
  <xacro:friction link="tray" mu="$(arg floor_friction)"/>

  <joint name="slide" type="prismatic">
    <parent link="cabinet"/>
    <child link="tray"/>
    <origin xyz="0 ${length / 2} 0.02"/>
    <axis xyz="0 -1 0"/>
    <limit lower="0" upper="${round(length - 0.02, 6)}" velocity="10" effort="1000"/>
    <dynamics damping="5" friction="$(arg runner_friction)"/>
  </joint>
</robot>
