//! The `.t65` tests in asm-src: they pass, they cover both libraries, and they notice faults.

use crate::support::{Outcome, Scratch};

const GEO: &str = "geo-sprites/geo.asm";
const STACKS: &str = "object-stacks/stacks.asm";

#[test]
fn every_test_passes_and_every_line_and_branch_is_covered() {
    let scratch = Scratch::copy_of("asm-src");
    let outcome = scratch.run("test . --lcov coverage.info").succeeded();
    assert_eq!(outcome.stderr, "", "there should be no warning and no unused snapshot");
    let coverage = scratch.text("coverage.info").replace('\\', "/");
    for library in [GEO, STACKS] {
        let record = coverage.split("end_of_record").find(|record| record.contains(library)).unwrap();
        let count = |key| record.lines().find_map(|line| line.strip_prefix(key)).unwrap().parse::<u32>().unwrap();
        assert!(count("LF:") > 200 && count("BRF:") > 50, "{record}");
        assert_eq!((count("LH:"), count("BRH:")), (count("LF:"), count("BRF:")), "{record}");
    }
}

#[test]
fn no_change_to_the_stacks_gets_past_their_tests() {
    Scratch::copy_of("asm-src").run("test object-stacks/stacks.t65 object-stacks/draw.t65 --mutate").succeeded();
}

#[test]
fn both_libraries_fit_in_the_zero_page_that_the_roms_leave() {
    let source = " .include \"object-stacks/stacks.asm\"\n .include \"geo-sprites/geo.asm\"\n .zp pointer, 2\n";
    let outcome = Scratch::copy_of("asm-src").with("both.asm", source).run("asm both.asm").succeeded();
    assert_eq!(outcome.stderr, "");
}

/// A copy of asm-src in which each first text has become the second.
fn changed(library: &str, changes: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::copy_of("asm-src");
    let mut source = scratch.text(library).replace("\r\n", "\n");
    for (right, wrong) in changes {
        assert_eq!(source.matches(right).count(), 1, "{right:?} should be in {library} once");
        source = source.replace(right, wrong);
    }
    scratch.with(library, source)
}

fn check_snapshot_waits_to_be_accepted(scratch: &Scratch, test: &str, snapshot: &str) -> Outcome {
    let stored = scratch.read(snapshot);
    let outcome = scratch.run_with(&["test", ".", "-k", test]).failed_with("snapshot");
    assert_eq!(scratch.read(snapshot), stored);
    let pending = scratch.read(&format!("{snapshot}.new"));
    scratch.run_with(&["test", ".", "-k", test, "--update"]).succeeded();
    assert!(scratch.read(snapshot) == pending && pending != stored);
    outcome
}

#[test]
fn one_changed_instruction_in_the_stacks_shows_as_a_difference() {
    let scratch = changed(STACKS, &[("adc #128 - 1 ", "adc #64 - 1 ")]);
    let snapshot = "object-stacks/snapshots/stacks__the-tables-of-a-small-landscape__two-stacks.snap";
    let outcome = check_snapshot_waits_to_be_accepted(&scratch, "the tables of a small landscape", snapshot);
    insta::assert_snapshot!(outcome.stderr.replace('\\', "/"));
}

#[test]
fn one_changed_instruction_in_the_geo_sprites_shows_as_a_difference() {
    let scratch = changed(GEO, &[("adc geoDatum,y", "sbc geoDatum,y")]);
    let snapshot = "geo-sprites/snapshots/geo__the-registers-with-three-roamers__three-roamers@pal.snap";
    let outcome = check_snapshot_waits_to_be_accepted(&scratch, "the registers with three roamers", snapshot);
    insta::assert_snapshot!(outcome.stderr.replace('\\', "/"));
}

/// With the changes made, an `expect` in each of these tests fails.
fn check_fault_is_noticed(changes: &[(&str, &str)], tests: &[(&str, &str)]) {
    let scratch = changed(GEO, changes);
    for (file, test) in tests {
        scratch.run_with(&["test", &format!("geo-sprites/{file}"), "-k", test]).failed_with("error: expected ");
    }
}

const SLIDES: (&str, &str) = ("edges.t65", "a roamer slides off the screen");

#[test]
fn fault_leaving_x_alone_in_condition_0() {
    let leave_alone = "
        beq @reach
        lda VIC_SPRITE_ENABLE
        and geoBit,y
        beq @hide
        tya
        asl
        tax
        lda VIC_SPRITE0_X,x
        ora #1
        clc
        jmp @show
@reach: cmp #<GEO_WIDE_LEAST";
    let changes = [("\n        bne @hide\n        cmp #<GEO_WIDE_LEAST", leave_alone)];
    check_fault_is_noticed(&changes, &[("geo.t65", "a roamer that leaves on the left")]);
}

#[test]
fn fault_no_rule_for_a_carry_in_condition_2() {
    check_fault_is_noticed(
        &[("bne @hide               ; a carry", "; a carry")],
        &[("geo.t65", "a carry in condition 2")],
    );
}

#[test]
fn fault_retiring_on_equality() {
    let compare = "geoCompare GEO_DATUM_LEAST - GEO_LEAD\n        bpl done";
    let equality = "lda geoDatum,x\n cmp #<GEO_DATUM_LEAST - GEO_LEAD\n bne done";
    check_fault_is_noticed(&[(compare, equality)], &[("geo.t65", "an anchor retires at any alignment")]);
}

#[test]
fn fault_edges_at_0_and_345() {
    let test = ("geo.t65", "a sprite is on exactly while it shows");
    check_fault_is_noticed(&[("GEO_WINDOW_RIGHT = 344", "GEO_WINDOW_RIGHT = 256 + 89")], &[test]);
    check_fault_is_noticed(&[("GEO_WINDOW_LEFT - 48 + 1", "-1")], &[test, SLIDES]);
}

#[test]
fn fault_no_rule_for_negative_x() {
    check_fault_is_noticed(&[("sta GeoPlace.shortfall", "")], &[("geo.t65", "X = -1 is"), SLIDES]);
}

#[test]
fn fault_writing_positions_while_the_interrupt_reads_them() {
    check_fault_is_noticed(&[("eor #GEO_SET_SIZE", "")], &[("geo.t65", "an interrupt at any moment")]);
    check_fault_is_noticed(&[("bne @again", "")], &[("geo.t65", "a scroll in the middle of roaming")]);
}
