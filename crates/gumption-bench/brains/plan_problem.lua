-- Makes a brain that plans anew whenever `keen` turns true, and offers the same problem as data for the peer.
return function(problem)
  local memory, tasks = table.clone(problem.facts), {}
  memory.keen = false
  for i, task in problem.tasks do
    tasks[i] = { extends = task, name = task.name, run = ai.wait() }
  end
  return {
    problem = function() return problem end,
    brain = ai.brain { name = "planner", memory = memory, run = ai.planner {
      when = "keen",
      goals = { { name = "goal", pre = problem.goal } },
      tasks = tasks,
    } },
  }
end
