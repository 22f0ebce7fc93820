---@meta
-- The tables that brains are made of, for lua-language-server. This file never runs.

---@alias gumption.Condition string|boolean|fun(self: gumption.Agent): any
---@alias gumption.Amount string|number|fun(self: gumption.Agent): number
---@alias gumption.Destination string|vector|fun(self: gumption.Agent): gumption.Place
---@alias gumption.Tags string|string[]
---Succeeds unless it returns `false` or `ai.RUNNING`.
---@alias gumption.Step fun(self: gumption.Agent, dt: number): any
---Return `ai.PASS` to let the message climb on. For a query, any other result is the answer.
---@alias gumption.Handler fun(self: gumption.Agent, data: any, sender: gumption.Agent?): any
---@alias gumption.Child gumption.Behaviour|gumption.Step|gumption.Brain

---@class gumption.Behaviour
---@field name? string Unique among its siblings. Saves and reloads know it by this.
---@field start? gumption.Condition Must hold to start.
---@field when? gumption.Condition Must hold to start and to go on.
---@field done? gumption.Condition It succeeds as soon as this holds, and until then begins again.
---@field cooldown? gumption.Amount Seconds after any exit in which it does not start.
---@field timeout? gumption.Amount Seconds after which it is interrupted, and its parent sees failure.
---@field restart_on? string A key. When its value changes, the behaviour is entered anew.
---@field commit? boolean While it runs, no chooser above replaces it.
---@field claim? string|gumption.Claim A key whose agent it holds for itself while it runs, whenever that is written.
---@field backoff? number Seconds for which its chooser passes over it after a failure, in place of the chooser's own `backoff`.
---@field run? gumption.Child What it does, after `on_update`.
---@field on_enter? fun(self: gumption.Agent)
---@field on_update? fun(self: gumption.Agent, dt: number): boolean? Return true to succeed, false to fail, or nothing to go on.
---@field on_exit? fun(self: gumption.Agent, reason: "success"|"failure"|"interrupted")
---@field on? table<string, gumption.Handler> Handlers, by the name of the message.
---@field extends? gumption.Child Gives every field that this table lacks.
---@field replace? table<string, gumption.Child> Stand-ins for the behaviours of these names below it.
---@field data? table<string, any> Keys for each agent and use, reset on each entry: `self.data.key`.
---@field memory? table<string, any> Keys for each agent, with the defaults that give their types: `self.key`.
---@field config? table<string, any> Constants of the brain, which can be tuned live: `self.config.key`.
---@field world? table<string, any> Keys that all agents share: `self.world.key`.

---@class gumption.BrainFields: gumption.Behaviour
---@field every? number Seconds between updates. By default every tick.
---@field body? gumption.Body Adds `position` and `heading` to memory.
---@field slots? table<string, integer|vector[]> What others can claim of it: for each name, how many, or an offset for each.
---@field look? gumption.Look How the inspector draws its agents.

---@class gumption.State: gumption.Behaviour
---@field transitions? gumption.Transition[] The first that holds is taken.
---@field final? "success"|"failure" The machine ends so when this state's body does.

---@class gumption.Transition
---@field to string|gumption.Marker A state, or `ai.PREVIOUS`.
---@field when? gumption.Condition
---@field on? string A message.
---@field after? gumption.Amount Seconds in the state.
---@field delay? gumption.Amount Seconds from the message of `on` to the change.
---@field result? "success"|"failure" How the state's body ended.

---@class gumption.Layer: gumption.Behaviour
---@field urgency? gumption.Amount Between two layers that have one, the greater wins.

---@class gumption.Item: gumption.Behaviour
---@field lanes? string[] The lanes that it uses; by default all.
---@field blocking? gumption.Condition Whether later items in its lanes wait while it runs.

---@class gumption.Chance: gumption.Behaviour
---@field weight? gumption.Amount Its share of the draws; by default 1.

---@class gumption.Option: gumption.Behaviour
---@field weight? gumption.Amount Multiplies its score; by default 1.
---@field considerations? gumption.Consideration[] Their scores are multiplied.
---@field each? string|gumption.Nearby|fun(self: gumption.Agent): gumption.Agent[] The agents for each of which it is scored.
---@field as? string The key that gets the winner of `each`.

---@class gumption.Consideration
---@field name? string
---@field input string|boolean|number|fun(self: gumption.Agent, place: any): any
---@field range? number[] The inputs that map to 0 and 1; by default `{ 0, 1 }`.
---@field curve? gumption.Curve One of `ai.curve`; by default a straight line.

---@class gumption.Task: gumption.Behaviour
---@field pre? string|boolean What must hold before it.
---@field post? string Assignments that are applied when it succeeds.
---@field expect? string Assignments that planning assumes, and the game makes true.
---@field cost? string|number By default 1.
---@field methods? gumption.Method[] Ways to do it, tried in order.

---@class gumption.Goal: gumption.Option
---@field pre? string|boolean What the plan must make true.
---@field post? string Assignments that are applied when it succeeds.
---@field expect? string Assignments that planning assumes, and the game makes true.
---@field methods? gumption.Method[] Ways to do it, tried in order.

---@class gumption.Method
---@field pre? string|boolean When this way applies.
---@field [integer] string|gumption.Marker Names of tasks, or `ai.achieve(condition)`.

---A chooser can be any other chooser's child, so it takes all of their fields.
---@class gumption.Chooser: gumption.State, gumption.Layer, gumption.Item, gumption.Option, gumption.Task

---@class gumption.List: gumption.Chooser
---@field [integer] gumption.Child

---@class gumption.Sequence: gumption.List
---@field history? boolean Resume at the child that it was interrupted in.

---@class gumption.Selector: gumption.List
---@field backoff? number Seconds for which a failed child does not take over, doubling with each failure; by default 1.

---@class gumption.Parallel: gumption.List
---@field need? "all"|"any"|"first"|integer Which or how many children must succeed; by default all.

---@class gumption.Loop: gumption.List
---@field times? gumption.Amount By default for ever.
---@field node? gumption.Child The child, unless it is listed.

---@class gumption.Retry: gumption.List
---@field attempts? gumption.Amount By default for ever.
---@field recover? gumption.Child|gumption.Child[] Runs between attempts; of a list, the next each time. Its failure ends them.
---@field node? gumption.Child The child, unless it is listed.

---@class gumption.Random: gumption.Chooser
---@field [integer] gumption.Chance|gumption.Child
---@field backoff? number Seconds for which a failed child is passed over, doubling with each failure; by default 1.

---@class gumption.Machine: gumption.Chooser
---@field initial? string The first state.
---@field states? table<string, gumption.State|gumption.Child>
---@field any? gumption.Transition[] Transitions from every state, tried before the state's own.
---@field history? boolean Resume in the state that it was interrupted in.

---@class gumption.Layers: gumption.Chooser
---@field [integer] gumption.Layer|gumption.Child
---@field margin? number By how much an urgency must exceed the running layer's; by default 0.
---@field backoff? number Seconds for which a failed layer is passed over, doubling with each failure; by default 1.

---@class gumption.Actions: gumption.Chooser
---@field [integer] gumption.Item|gumption.Child
---@field lanes? string[] Up to 64 names.
---@field backoff? number Seconds for which a failed item is passed over, doubling with each failure; by default 1.

---@class gumption.Scoring: gumption.Chooser
---@field inertia? number The running option's score is multiplied by 1 plus this; by default 0.1.
---@field every? number Seconds between scorings while an option runs; by default 0.
---@field backoff? number Seconds for which a failed option is passed over, doubling with each failure; by default 1.

---@class gumption.Utility: gumption.Scoring
---@field [integer] gumption.Option|gumption.Child

---@class gumption.Planner: gumption.Scoring
---@field goals? (gumption.Goal|gumption.Child)[]
---@field tasks? (gumption.Task|gumption.Child)[]
---@field budget? integer Expansions of the search in one update; by default 1000.
---@field limit? integer Expansions after which a search gives up; by default 100000.

---@class gumption.Meter
---@field start? number By default 0.
---@field rate? number The change in a second; by default 0.
---@field min? number
---@field max? number

---@class gumption.Curve
---@class gumption.Marker

---@class gumption.Linear
---@field slope? number By default 1.
---@field offset? number By default 0.

---@class gumption.Quadratic
---@field a? number By default 1.
---@field b? number By default 0.
---@field c? number By default 0.

---@class gumption.Rate
---@field rate? number How strongly it bends.

---@class gumption.Logistic
---@field steepness? number By default 10.
---@field midpoint? number By default 0.5.

---@class gumption.Bell
---@field center? number By default 0.5.
---@field width? number By default 0.15.

---@class gumption.Threshold
---@field at? number By default 0.5.

---@class gumption.Body
---@field speed? string|number Cells a second; by default 1.
---@field turn_rate? string|number Radians a second; by default it turns at once.
---@field radius? number In cells. With one, it keeps clear of walls and of other such bodies, and has a `velocity`.
---@field acceleration? number Cells a second, each second; by default ten times the speed.
---@field priority? number It gives way to any body with a higher one; by default 0.
---@field slowed_by_cost? boolean Its speed is divided by the cost of the cell that it is in.
---@field links? table<string, gumption.Child|boolean> The named links of a mesh that it takes, and what it does at each.
---@field tags? gumption.Tags The words by which others find it.
---@field influence? table<string, gumption.Influence> What it spreads around itself, by name.
---@field sight? gumption.Sight|gumption.Sight[]
---@field hearing? gumption.Hearing|gumption.Hearing[]

---@class gumption.Sense
---@field at? string A vector key: where something was last sensed.
---@field who? string An agent key: who that was, until it has faded.
---@field certainty? string A number key: 1 when just sensed, falling to 0.
---@field fade? number The seconds that this takes; by default 5.

---@class gumption.Sight: gumption.Sense
---@field tags? gumption.Tags What it looks for.
---@field range? string|number In cells.
---@field angle? string|number The whole width of the cone in radians; by default all round.
---@field near? number How near it sees all round; by default 0.
---@field as? string An agent key: the nearest in sight, or nil.
---@field all? string A table key: those in sight, nearest first.
---@field most? integer The greatest length of `all`; by default 16.
---@field every? number Seconds between looks; by default 0.1.

---@class gumption.Hearing: gumption.Sense
---@field names? string|string[] The sounds that it heeds; by default all but its own.
---@field sensitivity? number Multiplies how far a sound carries; by default 1.
---@field through_walls? number Multiplies that for each wall cell in the way; by default 0.5.
---@field what? string A string key: the sound's name.
---@field level? string A number key: from 1 at the source to 0 where it dies away.

---@class gumption.Move
---@field within? string|number It is enough to come this near; by default 0.
---@field lead? boolean Head for where it will meet an agent that moves.

---@class gumption.Wander: gumption.Chooser
---@field around? gumption.Destination By default, where the body is when the leaf begins.
---@field radius? number By default 5.

---@class gumption.Flock: gumption.Chooser
---@field tags? gumption.Tags Whom to go along with.
---@field radius? number How far it heeds them; by default 4.
---@field separate? number How strongly it keeps its distance; by default 1.
---@field align? number How strongly it takes their way; by default 1.
---@field cohere? number How strongly it makes for their middle; by default 1.

---@class gumption.Seek: gumption.Chooser
---@field within? string|number It is enough to come this near; by default 0.
---@field tags? gumption.Tags What to walk to.
---@field as? string The key that gets the thing.

---@class gumption.Pick: gumption.Chooser
---@field as? string The key that gets the winner.
---@field around? gumption.Destination The middle of the disc; by default the agent.
---@field radius? gumption.Amount How far from that it looks.
---@field inner? gumption.Amount Nothing nearer than this counts; by default 0.
---@field spacing? number The distance between the points; by default 1.
---@field tags? gumption.Tags It chooses among the bodies with one of these, and not among points.
---@field among? string|fun(self: gumption.Agent): any[] It chooses among the entries of this list.
---@field where? string|boolean|fun(self: gumption.Agent, place: any): any What must hold of `place`.
---@field top? integer It draws among so many of the best; by default 1.
---@field reserve? number Others' picks keep this far from the winner.
---@field every? number Seconds between looks while it finds nothing; by default 0.5.

---@class gumption.Queue: gumption.Chooser
---@field from? string The key with the list of orders.
---@field as? string The key that gets the order.
---@field kinds? table<string, gumption.Child> A behaviour for each `kind` of order.

---@class gumption.Claim
---@field key? string The key with the agent.
---@field slot? string The name of its slots, of which one is taken.

---@class gumption.Nearby
---@field tags? gumption.Tags The bodies that count.
---@field radius? gumption.Amount By default all of them.

---@class gumption.Influence
---@field radius? number How far it reaches.
---@field strength? string|number Its value at the body; by default 1.
---@field curve? gumption.Curve How it falls off, from 1 at the body to 0 at the radius; by default in a straight line.

---@class gumption.Look
---@field icon? string
---@field color? string A name such as "teal", or "#rrggbb".
---@field size? number In cells.
---@field moves? boolean Draw it as a solid disc, and not as a pale tile.
---@field layer? number Higher is drawn on top.
---@field bars? (string|{ key: string, min: number?, max: number?, color: string?, mark: number? })[] Number keys to show.
---@field label? string A key whose value is written under it.
---@field badge? string A string key whose value names an icon to draw beside it.
---@field hidden? boolean
---@field when? table[] Each `{ key, is }` or `{ running }`, with the icon, color, size or hidden that then applies.
---@field drag? boolean For a tool: use it on every cell that the pointer is dragged over.

---@class gumption.Scene
---@field name string
---@field description? string
---@field look? table
---@field grid? gumption.Grid|gumption.Mesh
---@field brains? gumption.Brain[] What a save may refer to.
---@field memory? table<string, any> Shared keys: `world.memory.key`.
---@field on_start? fun(world: gumption.World)
---@field on_update? fun(world: gumption.World, dt: number) Runs in each tick, before the agents.
---@field tools? gumption.Tool[] What a click in the inspector can do.
---@field report? fun(world: gumption.World): any Printed by a headless run, and summarised by a sweep.

---@class gumption.Tool
---@field name string
---@field description? string
---@field look? gumption.Look
---@field use fun(world: gumption.World, cell: vector)

---@class gumption.GridFields
---@field width? integer With `height`: open ground.
---@field height? integer
---@field text? string Rows of `.` for open, `#` for a wall and `1` to `9` for a cost.
---@field legend? table<string, string> Letters of `text` that are spawn points, and their names.
---@field file? string A Moving AI, Tiled or LDtk file, relative to the script.
---@field layer? string The layer of the file that holds the walls.
---@field property? string Tiled: only tiles and objects with this property are walls.
---@field shapes? boolean Tiled: tiles block what their collision shapes cover.
---@field project? string Tiled: the project with the map's classes, relative to the script. By default the nearest.
---@field level? string LDtk: the level to read.
---@field values? (string|integer)[] LDtk: the IntGrid values that are walls.
---@field moves? 4|8 By default 8.
---@field up? "y"|"z" With "y", its rows run along z.

---@class gumption.MeshFields
---@field file? string A glTF, GLB or OBJ file, relative to the script.
---@field vertices? vector[] With `faces`, in place of a file.
---@field faces? integer[][] The numbers of each face's vertices, and perhaps its `name`.
---@field baked? boolean The faces are convex polygons that an engine has baked.
---@field up? "y"|"z" By default "y".
---@field radius? number How far it keeps from walls; by default 0.5.
---@field height? number The headroom that it needs; by default 2.
---@field climb? number The highest step; by default 0.4.
---@field slope? number The steepest slope in radians; by default `math.rad(45)`.
---@field cell? number The width of the baker's cells; by default a third of `radius`.
---@field areas? table<string, { box: vector[]?, cost: integer?, open: boolean?, see_through: boolean? }>
---@field links? { from: vector, to: vector, name: string?, one_way: boolean?, cost: integer? }[]

---@class gumption.Mesh
---@field radius number
---@field height number
---@field polygons integer
---@field low vector The corners of the box around its ground.
---@field high vector

---@class gumption.Grid
---@field width integer
---@field height integer
---@field moves 4|8
---@field spawns gumption.Spawn[] In the order of the text or file.

---@class gumption.Spawn
---@field name string
---@field class string
---@field cell vector
---@field position vector
---@field id? any
---@field layer? string
---@field size? vector
---@field points? vector[]
---@field properties? table<string, any>
