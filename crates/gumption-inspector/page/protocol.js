// What the game sends. The page and the server ship together, so none of this is a public format.

/** @typedef {{ file: string, line: number, firstLine: number, excerpt: string[] }} Place */
/** @typedef {{ text: string, place: Place | null }} Reason */
/** @typedef {{ icon: string | null, color: string | null, size: number, hidden: boolean }} Style */
/** @typedef {{ key: string, min: number, max: number, color: string | null, mark: number | null }} Bar */
/** @typedef {{ styles: Style[], layer: number, moves: boolean, bars: Bar[] }} Look */
/** @typedef {{ kind: string, parameters: Record<string, number>, points: number[][] }} Curve */
/** @typedef {{ name: string | null, input: string, range: number[], curve: Curve }} Consideration */

/**
 * @typedef {object} Behaviour
 * @property {number} id Its index in the brain.
 * @property {number | null} parent
 * @property {number[]} children
 * @property {string | null} name
 * @property {string} label Its name, or else what it does.
 * @property {string} path The same across reloads.
 * @property {string} kind
 * @property {Record<string, any>} details
 * @property {number | string | null} weight Null unless it is scored.
 * @property {Consideration[]} considerations
 */

/** @typedef {{ key: string, type: string, text: string, number: number | null }} Entry */
/** @typedef {{ name: string, radius: number | null, influences: string[], look: Look, behaviours: Behaviour[], config: Entry[] }} Brain */
/** @typedef {{ name: string, icon: string | null, color: string | null, drag: boolean, help: string | null }} Tool */
/** @typedef {{ revision: number, name: string, description: string | null, brains: Brain[], tools: Tool[], firstTool: string | null }} Catalog */

/** @typedef {{ input: number | null, output: number }} Reading */
/** @typedef {{ behaviour: number, score: number, eligible: boolean, readings: Reading[] }} Score */

/**
 * @typedef {object} Change One line of an agent's history.
 * @property {number} serial
 * @property {number} tick
 * @property {number} time
 * @property {string} what `entered`, `message`, `removed`, or the reason for an exit.
 * @property {string} path
 * @property {string} label
 * @property {number} depth How many named behaviours are around it.
 * @property {boolean} named
 * @property {string} cause
 * @property {string | null} line The cause's `file:line`.
 */

/**
 * @typedef {object} AgentView
 * @property {string} id
 * @property {number} brain
 * @property {number} style
 * @property {string | null} label
 * @property {string} doing
 * @property {number[] | null} position
 * @property {number[]} running
 * @property {Entry[]} memory
 * @property {Record<number, Entry[]>} data Of each running behaviour that has any.
 * @property {Score[]} scores
 * @property {string[]} plan
 * @property {Record<number, Reason>} reasons
 * @property {{ name: string, sender: string | null, data: string, due: number }[]} mail
 * @property {{ holder: string, held: string, position: number[] | null }[]} claims
 * @property {{ behaviour: number, time: number | null, candidates: Candidate[] } | null} survey Of a pick.
 */

/**
 * @typedef {object} Detail What is sent about a body only when there is room to draw it.
 * @property {number} index
 * @property {number | null} heading In radians.
 * @property {string | null} label
 * @property {string | null} badge
 * @property {number[]} bars
 * @property {number[][]} path
 * @property {{ range: number, angle: number, remembered: number[] | null, certainty: number, reaches: number[] | null }[]} cones
 */

/**
 * @typedef {object} Bodies Parallel lists, one item a body.
 * @property {string[]} id
 * @property {number[]} brain
 * @property {number[]} style
 * @property {number[]} x
 * @property {number[]} y
 * @property {number[]} height Empty unless there is a mesh.
 * @property {number[][]} velocity Empty unless there is room to draw it.
 * @property {Detail[]} details
 * @property {number[] | null} bounds Left, top, right and bottom of all bodies, seen or not.
 */

/** @typedef {{ revision: string, width: number, height: number, stride: number, runs: number[] }} Grid */

/**
 * @typedef {object} Mesh Each point has its height last.
 * @property {string} revision
 * @property {number} headroom
 * @property {number[]} upperFloors The height of each floor but the lowest.
 * @property {{ corners: number[][], area: number | null }[]} polygons
 * @property {number[][][]} borders
 * @property {{ name: string, cost: number, isOpen: boolean }[]} areas
 * @property {{ name: string, ends: number[][], isOneWay: boolean }[]} links
 */

/**
 * @typedef {object} Note
 * @property {number} serial
 * @property {"log" | "error" | "warning" | "reload"} level
 * @property {number} time
 * @property {string} text
 * @property {string | null} agent
 * @property {number} count
 * @property {boolean} [isOutdated] An error of code that has been reloaded since.
 * @property {Place | null} place
 */

/**
 * @typedef {object} Candidate
 * @property {string} label
 * @property {number[] | null} position With the height last.
 * @property {number | null} score Null if it was ruled out.
 * @property {boolean} isChosen
 * @property {string} verdict
 * @property {(number | null)[]} inputs
 */
/** @typedef {{ left: number, top: number, step: number, width: number, values: number[] }} Influence */

/** @typedef {{ agent: string, path: string | null, key: string | null }} Stop */
/** @typedef {{ first: number, last: number, firstTime: number, lastTime: number }} Past */

/**
 * @typedef {object} Frame
 * @property {string} run Differs each time the game starts or restarts.
 * @property {number} revision Of the catalog.
 * @property {number} branch Goes up when a future is abandoned.
 * @property {number} tick
 * @property {number} time
 * @property {boolean} paused
 * @property {string | null} pausedBecause
 * @property {number} speed
 * @property {{ advice: string | null } | null} restart Null if the game cannot restart.
 * @property {number} population
 * @property {string | null} suggested An agent to show when none is chosen.
 * @property {Past | null} past
 * @property {number | null} recordingEnd The last tick, if this is a recording.
 * @property {Change[]} changes Those of the chosen agent that the page has not seen.
 * @property {boolean} isHistoryCut
 * @property {Stop[]} stops
 * @property {boolean} hasGrid
 * @property {Grid | null} grid Only when it has changed.
 * @property {boolean} hasMesh
 * @property {Mesh | null} mesh Only when it has changed.
 * @property {Bodies} bodies
 * @property {{ x: number, y: number, radius: number, age: number }[]} sounds
 * @property {Influence | null} influence
 * @property {Entry[]} report
 * @property {Entry[]} shared
 * @property {Note[]} notes Those that the page has not seen.
 * @property {Note[]} broken Why the files on disk are not the code that runs.
 * @property {{ unsaved: string[], undo: string | null, redo: string | null, wasSaved: boolean }} edits
 * @property {AgentView | null} agent
 */

/** @typedef {{ id: string, brain: number, style: number, label: string | null, doing: string }} Row */
/** @typedef {{ total: number, offset: number, rows: Row[], problem: string | null, found: number | null }} Listing */

/** @typedef {{ behaviour: number | null, label: string, x: number, y: number, width: number, height: number }} Box */
/** @typedef {{ from: number, to: number, label: string[], x: number, y: number, path: string }} Arrow */
/** @typedef {{ width: number, height: number, boxes: Box[], arrows: Arrow[] }} Diagram */

/** @typedef {{ is: string, of?: any }} FieldType */
/** @typedef {{ name: string, holds: FieldType, about: string, default: number | null }} Field */
/** @typedef {{ name: string, noun: string, fields: Field[], items: FieldType | null, example: string }} TableSchema */
/** @typedef {{ name: string, about: string, form: string | null, schema: TableSchema, needs: string[][], isBehaviour: boolean }} Kind */
/** @typedef {{ kinds: Kind[], behaviour: TableSchema, brain: TableSchema }} Language */
/** @typedef {{ file: string, start: number, end: number }} Span In bytes. */
/**
 * @typedef {object} Part One value of a brain's definition.
 * @property {Span} [written] Its expression in the table that holds it.
 * @property {Span} [byCode] The line of the code that has put it there.
 * @property {Span} [made] The table, the call or the function that makes it.
 * @property {boolean} [isInherited]
 * @property {{ name: string | null, span: Span }} [generator] The function that it is made in.
 * @property {{ count: number, names: string[] }} [users] If there are several.
 * @property {string | number | boolean | { text: string, isVector: boolean }} [value]
 * @property {boolean} [isLiteral]
 * @property {boolean} [isFunction]
 * @property {string} [kind] Its constructor.
 * @property {{ path: string, name: string | null, label: string, kind: string }} [behaviour]
 * @property {Part[]} [items]
 * @property {[string, Part][]} [fields] In the order in which they are written.
 */
/** @typedef {{ text: string, isWarning?: boolean, file?: string | null, line?: number | null }} Mistake */
/** @typedef {{ old: string, files: string[], left: { file: string, line: number, text: string }[] }} Renamed */
/**
 * @typedef {object} Outline
 * @property {number} revision
 * @property {number} outside Counts the changes that the editor did not make.
 * @property {Mistake[]} mistakes Why the files on disk do not load.
 * @property {string | null} readOnly Why nothing can be edited.
 * @property {Record<string, string>} files
 * @property {string[]} brains
 * @property {string | null} brain
 * @property {Part | null} root
 */

export {};
