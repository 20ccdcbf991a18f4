<?xml version="1.0"?>
<!-- The table. Its top is the plane z = 0 of the `world` frame. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="table_leg" params="x y">
    <xacro:visual colour="graphite" xyz="${x} ${y} -0.4"><box size="0.06 0.06 0.7"/></xacro:visual>
  </xacro:macro>

  <xacro:macro name="table" params="width:=1.4">
    <link name="world"/>
    <xacro:fixed parent="world" child="table"/>
    <link name="table">
      <xacro:inertial mass="60" x="1.1" y="${width}" z="0.05" xyz="0.35 0 -0.025"/>
      <xacro:solid colour="wood" xyz="0.35 0 -0.025"><box size="1.1 ${width} 0.05"/></xacro:solid>
      <xacro:table_leg x="-0.14" y="${0.06 - width / 2}"/>
      <xacro:table_leg x="-0.14" y="${width / 2 - 0.06}"/>
      <xacro:table_leg x="0.84" y="${0.06 - width / 2}"/>
      <xacro:table_leg x="0.84" y="${width / 2 - 0.06}"/>
    </link>
    <xacro:friction link="table" mu="1.0"/>
  </xacro:macro>
</robot>
