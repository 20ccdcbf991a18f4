<?xml version="1.0"?>
<!-- A depth camera that looks down from a boom, `tilt` towards -y. The post stands on its parent. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="overhead_camera" params="parent xyz height reach tilt:=0">
    <xacro:fixed parent="${parent}" child="camera_mount_link" xyz="${xyz}"/>
    <link name="camera_mount_link">
      <xacro:inertial mass="3" x="0.04" y="0.04" z="${height}" xyz="0 0 ${height / 2}"/>
      <xacro:visual colour="graphite" xyz="0 0 0.005"><box size="0.08 0.1 0.01"/></xacro:visual>
      <xacro:solid colour="silver" xyz="0 0 ${(height + 0.06) / 2}">
        <box size="0.03 0.03 ${height + 0.06}"/>
      </xacro:solid>
      <xacro:solid colour="silver" xyz="${reach / 2 + 0.015} 0 ${height + 0.045}">
        <box size="${reach} 0.03 0.03"/>
      </xacro:solid>
      <xacro:collision xyz="${reach} 0 ${height + 0.016}">
        <box size="0.035 0.12 0.028"/>
      </xacro:collision>
    </link>

    <!-- The image shows the table as the arms face it: +x is up and +y is to the left. -->
    <xacro:fixed parent="camera_mount_link" child="camera_optical_frame"
                 xyz="${reach} 0 ${height}" rpy="${pi} ${-tilt} ${-pi / 2}"/>
    <link name="camera_optical_frame">
      <xacro:visual colour="graphite" xyz="0 0 -0.016"><box size="0.12 0.035 0.028"/></xacro:visual>
    </link>
  </xacro:macro>
</robot>
