use gumption_grid::{Cell, DistanceField, Grid, GridError, Moves, NoPath, Progress, Query, Search};
use serde_json::json;
use std::f64::consts::SQRT_2;

fn grid(text: &str) -> Grid {
    Grid::from_text(text, Moves::Eight).unwrap()
}

fn query(from: (i32, i32), to: (i32, i32)) -> Query<'static> {
    Query::new(from.into(), to.into())
}

#[test]
fn a_refusal_says_why_and_takes_no_work() {
    let (grid, mut search) = (grid(".#\n#."), Search::new());
    assert_eq!(search.finish(&grid), Err(NoPath::NoGoal));
    for (query, reason) in [
        (query((0, 0), (1, 1)), NoPath::Unreachable),
        (query((0, 0), (1, 0)), NoPath::GoalBlocked),
        (query((0, 0), (i32::MAX, i32::MIN)), NoPath::GoalBlocked),
        (query((1, 0), (0, 0)).partial(true), NoPath::StartBlocked),
        (query((-1, 0), (0, 0)), NoPath::StartBlocked),
        (Query::nearest(Cell::new(0, 0), &[]).partial(true), NoPath::NoGoal),
    ] {
        assert_eq!(search.start(&grid, query), Progress::Done);
        assert_eq!((search.finish(&grid), search.work()), (Err(reason), 0));
    }
}

#[test]
fn a_path_goes_round_dear_ground_when_that_is_cheaper() {
    let round = Search::new().find(&grid(".9.\n..."), query((0, 0), (2, 0))).unwrap();
    assert_eq!(round.cells(), [(0, 0), (1, 1), (2, 0)].map(Cell::from));
    assert_eq!(round.cost(), 2.0 * SQRT_2);
    let through = Search::new().find(&grid("92.\n.#."), query((0, 0), (2, 0))).unwrap();
    assert_eq!((through.cost(), through.length()), (3.0, 2.0));
}

#[test]
fn nearest_means_by_path() {
    let goals = [(2, 0), (1, 0), (0, 3)].map(Cell::from);
    let path = Search::new().find(&grid(".#.\n.#.\n...\n..."), Query::nearest(Cell::new(0, 0), &goals)).unwrap();
    assert_eq!((path.goal_index(), path.cost()), (2, 3.0));
}

#[test]
fn a_slice_overdraws_by_little() {
    for moves in [Moves::Four, Moves::Eight] {
        let grid = Grid::from_fn(300, 300, moves, |cell| cell.x == 200 && cell.y > 0).unwrap();
        let mut search = Search::new();
        search.start(&grid, query((100, 150), (299, 299)));
        while search.advance(&grid, 10) == Progress::Searching {
            assert!((search.granted()..search.granted() + 200).contains(&search.work()));
        }
        assert!(search.granted() > 100);
    }
}

#[test]
fn a_search_notices_another_grid_of_the_same_revision() {
    let (before, after) = (grid("...\n..."), grid(".#.\n..."));
    let mut search = Search::new();
    assert_eq!(search.find(&before, query((0, 0), (2, 0))).unwrap().cost(), 2.0);
    assert_eq!(search.finish(&after).unwrap().cost(), 4.0);
    assert_eq!(search.finish(&grid(".")), Err(NoPath::GoalBlocked));
}

#[test]
fn threads_share_a_grid() {
    let grid = Grid::new(50, 50, Moves::Four).unwrap();
    let cost = |x| Search::new().find(&grid, query((0, 0), (x, 9))).unwrap().cost();
    let costs =
        std::thread::scope(|scope| [1, 2].map(|x| scope.spawn(move || cost(x))).map(|thread| thread.join().unwrap()));
    assert_eq!(costs, [10.0, 11.0]);
}

#[test]
fn only_real_changes_count_as_revisions() {
    let (mut grid, cell) = (grid(".2"), Cell::new(0, 0));
    assert_eq!(
        (grid.set_wall(cell, false), grid.set_cost(cell, 1), grid.set_moves(Moves::Eight)),
        (Ok(false), Ok(false), false)
    );
    assert_eq!(grid.set_cost(cell, 0), Err(GridError::ZeroCost));
    let off = grid.set_wall(Cell::new(2, 0), true).unwrap_err();
    assert_eq!(off.to_string(), "2,0 is off the map, which runs from 0,0 to 1,0");
    assert_eq!(grid.revision(), 0);
    assert_eq!(
        (grid.set_wall(cell, true), grid.set_cost(cell, 3), grid.set_moves(Moves::Four)),
        (Ok(true), Ok(true), true)
    );
    assert_eq!(grid.revision(), 3);
}

#[test]
fn the_longest_sides_work_and_longer_are_refused() {
    let last = Grid::MAX_SIDE as i32 - 1;
    for (width, height, end) in [(Grid::MAX_SIDE, 1, (last, 0)), (1, Grid::MAX_SIDE, (0, last))] {
        let grid = Grid::new(width, height, Moves::Eight).unwrap();
        assert_eq!(Search::new().find(&grid, query(end, (0, 0))).unwrap().cost(), f64::from(last));
    }
    for (width, height) in [(0, 1), (1, Grid::MAX_SIDE + 1), (u32::MAX, u32::MAX)] {
        assert!(matches!(Grid::new(width, height, Moves::Four), Err(GridError::Size { .. })));
    }
}

#[test]
fn a_save_holds_content_and_not_caches() {
    let mut grid = grid("#..\n..#");
    grid.set_cost(Cell::new(1, 0), 5).unwrap();
    grid.set_cost(Cell::new(1, 0), 1).unwrap();
    let saved = json!({ "width": 3, "height": 2, "moves": "Eight", "revision": 2, "walls": [33], "costs": [] });
    assert_eq!(serde_json::to_value(&grid).unwrap(), saved);
    let loaded: Grid = serde_json::from_value(saved.clone()).unwrap();
    assert_eq!((&loaded, loaded.revision()), (&grid, 2));

    for (key, value) in [
        ("width", json!(0)),
        ("width", json!(u32::MAX)),
        ("height", json!(8000)),
        ("walls", json!([])),
        ("costs", json!([1])),
        ("costs", json!([1, 1, 0, 1, 1, 1])),
    ] {
        let mut altered = saved.clone();
        altered[key] = value;
        assert!(serde_json::from_value::<Grid>(altered).is_err(), "{key}");
    }
}

#[test]
fn sight_grazes_a_corner_that_walking_may_not() {
    let (a, b) = (Cell::new(0, 0), Cell::new(1, 1));
    assert!(grid(".#\n..").line_of_sight(a.center(), b.center()));
    assert!(!grid(".#\n..").can_walk_straight(a.center(), b.center()));
    assert!(!grid(".#\n..").can_step(a, b) && grid("..\n..").can_step(a, b));
    assert!(!grid(".#\n#.").line_of_sight(a.center(), b.center()));
    assert_eq!(grid(".#\n#.").walls_between(a.center(), b.center()), 1);
    assert!(grid("..#").line_of_sight(a.center(), [2.0, 0.0]));
    assert_eq!(grid(".##.#.").walls_between([0.2, 0.1], [4.9, -0.3]), 3);
}

#[test]
fn wild_coordinates_get_calm_answers() {
    let grid = grid(".#.");
    for wild in [f64::NAN, f64::INFINITY, -1e300, -0.6] {
        assert!(!grid.line_of_sight([wild, 0.0], [0.0, 0.0]));
        assert!(!grid.can_walk_straight([0.0, 0.0], [0.0, wild]));
        assert_eq!(grid.walls_between([0.0, wild], [1e300, 0.0]), 1);
    }
    let (low, high) = (Cell::new(i32::MIN, i32::MIN), Cell::new(i32::MAX, i32::MAX));
    assert_eq!((grid.nearest_open(low), grid.nearest_open(high)), (Some(Cell::new(0, 0)), Some(Cell::new(2, 0))));
    assert_eq!(grid.smooth(&[low, high, low]), [low, high, low]);
    assert_eq!(grid.neighbors(high).count(), 0);
    assert_eq!(DistanceField::new(&grid, &[low]).distance(high), None);
}

#[test]
fn smoothing_cuts_across_open_ground_but_keeps_to_a_road() {
    let bent = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2)].map(Cell::from);
    assert_eq!(grid("...\n...\n...").smooth(&bent), [bent[0], bent[4]]);
    assert_eq!(grid("...\n99.\n99.").smooth(&bent), [bent[0], bent[2], bent[4]]);
    assert_eq!(grid(".").smooth(&bent[..1]), [bent[0]]);
}

#[test]
fn text_reads_through_indentation_and_names_a_bad_line() {
    assert_eq!(grid("\u{feff}\r\n    #.3 \r\n\t@TG\r\n\r\n").to_string(), "#.3\n##.\n");
    let error = |text| Grid::from_text(text, Moves::Four).unwrap_err().to_string();
    assert_eq!(error("\n...\n.."), "line 3: this row has 2 cells, but the map is 3 wide");
    assert!(error("...\n.é.").starts_with("line 2: unknown letter 'é' at x = 1"));
    assert_eq!(error(" \n"), "line 1: the map has no rows");
}
