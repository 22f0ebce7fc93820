@gumption dap
