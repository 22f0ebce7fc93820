//! `gumption sweep`.

use crate::project::{Project, Ran};
use crate::run::DICE;

fn sweep(arguments: &str) -> Ran {
    Project::with(&[("dice.lua", DICE)]).run(&format!("sweep dice.lua --ticks 20 {arguments}"))
}

#[test]
fn each_row_equals_the_single_run_and_comes_in_a_fixed_order() {
    let ran = sweep("--seeds 1..3 --set player.sides=4,8 --json --threads 4").expect(0, &[]);
    assert!(ran.out.starts_with(r#"{"seed":1,"set":{"player.sides":4},"hash":""#), "{}", ran.out);
    let wanted = [(4, 1), (4, 2), (4, 3), (8, 1), (8, 2), (8, 3)];
    assert_eq!(ran.json().len(), wanted.len());
    for (row, (sides, seed)) in ran.json().iter().zip(wanted) {
        let call = format!("run dice.lua --ticks 20 --json --seed {seed} --set player.sides={sides}");
        let single = Project::with(&[("dice.lua", DICE)]).run(&call).json().remove(0);
        assert_eq!((&row["seed"], &row["hash"], &row["report"]), (&seed.into(), &single["hash"], &single["report"]));
    }
}

#[test]
fn shards_together_are_the_whole() {
    let lines =
        |shard: &str| sweep(&format!("--seeds 1..5,9 --set player.cheats=true,false --json --shard {shard}")).out;
    let (whole, parts) = (lines("1/1"), ["1/5", "2/5", "3/5", "4/5", "5/5"].map(lines).concat());
    let sorted = |text: &str| text.lines().map(String::from).collect::<std::collections::BTreeSet<_>>();
    assert_eq!((sorted(&parts), parts.lines().count()), (sorted(&whole), 12));
}

#[test]
fn a_run_that_fails_is_a_row_and_loses_no_other() {
    let rows = sweep("--set player.sides=0,1 --json").expect(1, &["1 of the runs failed"]).json();
    assert!(rows[0]["error"].as_str().unwrap().contains("a die needs sides"));
    assert_eq!((rows[1].get("error"), &rows[1]["report"]["total"]), (None, &20.into()));
}

#[test]
fn the_summary_gives_mean_and_spread() {
    let totals: Vec<f64> =
        sweep("--seeds 1..2 --json").json().iter().map(|row| row["report"]["total"].as_f64().unwrap()).collect();
    let (mean, spread) = ((totals[0] + totals[1]) / 2.0, (totals[0] - totals[1]).abs() / 2f64.sqrt());
    sweep("--seeds 1..2").expect(0, &["2 runs", &format!("{mean:.3}"), &format!("{spread:.3}")]);
}

#[test]
fn csv_cells_cannot_be_formulas() {
    let ran = sweep("--set player.sides=1 --set player.title==1+\"x\" --csv").expect(0, &[]);
    let lines: Vec<&str> = ran.out.lines().collect();
    assert_eq!(lines[0], "seed,player.sides,player.title,hash,report.about.title,report.total,error");
    assert!(lines[1].starts_with(r#"0,1,"'=1+""x""",0x"#) && lines[1].ends_with(r#","'=1+""x""",20,"#), "{}", lines[1]);
}

#[test]
fn a_wrong_call_is_refused_before_any_run() {
    for call in
        ["--seeds 5..1", "--shard 0/2", "--shard 3/2", "--set player.sides=1,x", "--seeds 0..18446744073709551615"]
    {
        assert_eq!(sweep(call).expect(2, &["error"]).out, "");
    }
}
