//! A game-AI runtime: Lua brains from state machines, behaviour trees, utility and planning.
