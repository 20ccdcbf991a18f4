<?xml version="1.0"?>
<!-- Two KUKA LBR iiwa 14 arms with parallel grippers, side by side on a table, facing +x. -->
<robot name="iiwa14_cell" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="shapes.xacro"/>
  <xacro:include filename="table.xacro"/>
  <xacro:include filename="iiwa14.xacro"/>
  <xacro:include filename="parallel_gripper.xacro"/>
  <xacro:include filename="camera.xacro"/>

  <xacro:arg name="table_width" default="1.4"/>
  <xacro:arg name="camera_y" default="0"/>
  <xacro:arg name="camera_reach" default="0.59"/>
  <xacro:arg name="camera_tilt" default="0"/>

  <xacro:table width="$(arg table_width)"/>
  <xacro:iiwa14 arm="left" parent="table" xyz="-0.06 0.38 0"/>
  <xacro:iiwa14 arm="right" parent="table" xyz="-0.06 -0.38 0"/>
  <!-- The grippers are mounted facing each other, which leaves each wrist room to turn both ways. -->
  <xacro:parallel_gripper hand="left_gripper" parent="left_link_ee" yaw="${-pi / 2}"/>
  <xacro:parallel_gripper hand="right_gripper" parent="right_link_ee" yaw="${pi / 2}"/>
  <xacro:overhead_camera parent="table" xyz="-0.15 $(arg camera_y) 0" height="1.0"
                         reach="$(arg camera_reach)" tilt="$(arg camera_tilt)"/>
</robot>
