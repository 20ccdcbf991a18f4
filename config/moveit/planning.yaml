# MoveIt's parameters that are the same for every rig. The rest is derived: see docs/moveit.md.
planning_pipelines:
  pipeline_names: [ompl]

plan_request_params:
  planning_pipeline: ompl
  planner_id: RRTConnect
  planning_time: 5.0  # Seconds, as a float. The node ends itself if a request takes 15.
  planning_attempts: 1
  # Without effect, as no adapter times the path. MoveIt warns if they are missing.
  max_velocity_scaling_factor: 1.0
  max_acceleration_scaling_factor: 1.0

ompl:
  planning_plugins: [ompl_interface/OMPLPlanner]
  request_adapters:
    - default_planning_request_adapters/ValidateWorkspaceBounds
    - default_planning_request_adapters/CheckStartStateBounds
    - default_planning_request_adapters/CheckStartStateCollision
  planner_configs:
    RRTConnect:
      type: geometric::RRTConnect
      interpolate: 0  # Keep only the path's corners. MoveIt cannot parse `false` here.
  arms:
    planner_configs: [RRTConnect]

# A manager with no controllers, so that MoveIt can move nothing. Left out, it would load whichever
# one is installed; left empty, it would crash.
moveit_controller_manager: moveit_simple_controller_manager/MoveItSimpleControllerManager
