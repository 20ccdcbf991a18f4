# colcon does not look for packages inside a package.
build:
  base-paths: [., devrobo_msgs]
list:
  base-paths: [., devrobo_msgs]
test:
  base-paths: [., devrobo_msgs]
