<?xml version="1.0"?>
<!-- Two KUKA LWR 4+ arms with Schunk SDH hands, side by side on a table, facing +x. -->
<robot name="lwr4_cell" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="shapes.xacro"/>
  <xacro:include filename="table.xacro"/>
  <xacro:include filename="lwr4.xacro"/>
  <xacro:include filename="sdh.xacro"/>
  <xacro:include filename="camera.xacro"/>

  <xacro:table/>
  <xacro:lwr4 arm="left_arm" parent="table" xyz="0 0.41 0"/>
  <xacro:lwr4 arm="right_arm" parent="table" xyz="0 -0.41 0"/>
  <!-- The hands are mounted facing each other, which leaves each wrist room to turn both ways. -->
  <xacro:sdh hand="left_sdh" parent="left_arm_7_link" yaw="${-pi / 2}"/>
  <xacro:sdh hand="right_sdh" parent="right_arm_7_link" yaw="${pi / 2}"/>
  <xacro:overhead_camera parent="table" xyz="-0.15 0 0" height="1.0" reach="0.59"/>
</robot>
