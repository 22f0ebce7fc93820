#!/bin/sh
# A manifest can only name a program inside its extension, so this finds the one on the PATH.
exec gumption dap
