<?xml version="1.0"?>
<!-- The iiwa 14 cell on a wider table. Its camera hangs over the left half, turned to the middle. -->
<robot name="iiwa14_wide_cell" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:arg name="table_width" default="1.9"/>
  <xacro:arg name="camera_y" default="0.58"/>
  <xacro:arg name="camera_reach" default="0.65"/>
  <xacro:arg name="camera_tilt" default="0.19"/>
  <xacro:include filename="iiwa14_cell.urdf.xacro"/>
</robot>
