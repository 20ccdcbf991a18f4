<?xml version="1.0"?>
<!-- A hardback lying flat, its spine towards -y, its origin under its centre.
     The front cover is hinged. Slippery page edges stand in for pages that fan out. -->
<robot name="book" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="shapes.xacro"/>

  <xacro:arg name="length" default="0.22"/>
  <xacro:arg name="width" default="0.15"/>
  <xacro:arg name="thickness" default="0.04"/>
  <xacro:arg name="mass" default="0.5"/>
  <xacro:arg name="cover_friction" default="0.9"/>
  <xacro:arg name="page_friction" default="0.12"/>
  <xacro:arg name="table_friction" default="0.4"/>

  <xacro:property name="length" value="$(arg length)"/>
  <xacro:property name="width" value="$(arg width)"/>
  <xacro:property name="thickness" value="$(arg thickness)"/>
  <xacro:property name="mass" value="$(arg mass)"/>
  <xacro:property name="board" value="0.003"/>
  <xacro:property name="spine" value="0.006"/>
  <xacro:property name="recess" value="0.004"/>

  <!-- Spelt out, since nested macros are slow and each placement expands this file. -->
  <xacro:macro name="part" params="name colour share mu x y z xyz">
    <link name="${name}">
      <xacro:inertial mass="${share * mass}" x="${x}" y="${y}" z="${z}" xyz="${xyz}"/>
      <visual>
        <origin xyz="${xyz}"/>
        <geometry><box size="${x} ${y} ${z}"/></geometry>
        <material name="${colour}"><color rgba="${colours[colour]}"/></material>
      </visual>
      <collision><origin xyz="${xyz}"/><geometry><box size="${x} ${y} ${z}"/></geometry></collision>
    </link>
    <xacro:friction link="${name}" mu="${mu}"/>
  </xacro:macro>

  <!-- The back cover is all that touches the table, so it carries that pair's friction. -->
  <xacro:part name="back_cover" colour="cloth" share="0.08" mu="$(arg table_friction)"
              x="${length}" y="${width - 0.001}" z="${board}" xyz="0 0.0005 ${board / 2}"/>
  <xacro:part name="spine" colour="gold" share="0.04" mu="$(arg cover_friction)"
              x="${length}" y="${spine}" z="${thickness - 0.001}"
              xyz="0 ${(spine - width) / 2} ${(thickness + 0.001) / 2}"/>
  <xacro:part name="pages" colour="paper" share="0.8" mu="$(arg page_friction)"
              x="${length - 2 * recess}" y="${width - spine - recess}" z="${thickness - 2 * board}"
              xyz="0 ${(spine - recess) / 2} ${thickness / 2}"/>
  <xacro:part name="front_cover" colour="cloth" share="0.08" mu="$(arg cover_friction)"
              x="${length}" y="${width - spine}" z="${board}"
              xyz="0 ${(width - spine) / 2} ${-board / 2}"/>

  <!-- Gazebo limits friction along two axes, each by itself. Were one of them upright, a finger
       that slides along the spine would still stick up and down. -->
  <gazebo reference="spine"><fdir1>0.7071 0 0.7071</fdir1></gazebo>

  <xacro:fixed parent="back_cover" child="spine"/>
  <xacro:fixed parent="back_cover" child="pages"/>
  <joint name="hinge" type="revolute">
    <parent link="back_cover"/>
    <child link="front_cover"/>
    <origin xyz="0 ${spine - width / 2} ${thickness}"/>
    <axis xyz="1 0 0"/>
    <limit lower="0" upper="3" velocity="100" effort="100"/>
    <dynamics damping="0.002"/>
  </joint>
</robot>
