<?xml version="1.0" encoding="UTF-8"?>
<!-- Fast DDS on the loopback interface alone, with no multicast and no shared memory. -->
<profiles xmlns="http://www.eprosima.com">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>devrobo_loopback</transport_id>
      <type>UDPv4</type>
      <!-- For depth images. The kernel allows at most net.core.rmem_max. -->
      <receiveBufferSize>4194304</receiveBufferSize>
      <!-- How many processes of one domain are looked for: as many as ROS's LOCALHOST does. -->
      <maxInitialPeersRange>32</maxInitialPeersRange>
      <interfaceWhiteList>
        <address>127.0.0.1</address>
      </interfaceWhiteList>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="devrobo_localhost" is_default_profile="true">
    <rtps>
      <useBuiltinTransports>false</useBuiltinTransports>
      <userTransports>
        <transport_id>devrobo_loopback</transport_id>
      </userTransports>
      <builtin>
        <!-- A newcomer often misses the one greeting that it gets, and must then wait for the next
             announcement. At the default of 3 s, that would be most of `devrobo stop`. -->
        <discovery_config>
          <leaseAnnouncement>
            <sec>0</sec>
            <nanosec>250000000</nanosec>
          </leaseAnnouncement>
        </discovery_config>
        <!-- With a unicast locator given, none for multicast is added. -->
        <metatrafficUnicastLocatorList>
          <locator/>
        </metatrafficUnicastLocatorList>
        <initialPeersList>
          <locator>
            <udpv4>
              <address>127.0.0.1</address>
            </udpv4>
          </locator>
        </initialPeersList>
      </builtin>
    </rtps>
  </participant>
</profiles>
