//! Snapshots on disk: each case has its own, none hides a result, and none is left from an older build.

use std::collections::BTreeSet;

use crate::support::Scratch;

fn names(scratch: &Scratch) -> BTreeSet<String> {
    let entries = std::fs::read_dir(scratch.path("snapshots")).into_iter().flatten();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn storing(name: &str, value: &str) -> String {
    format!("test {name} {{ [$fb] = {value} : snapshot \"s\" {{ mem $fb..=$fb }} }}\n")
}

fn replace(scratch: &Scratch, file: &str, old: &str, new: &str) {
    scratch.write(file, scratch.text(file).replace(old, new));
}

const LABELS: &str = "Up = 1\nUP = 2\nup__and = 5\na_b = 3\n* = $c000\n.proc a\nb = 4\n rts\n.endproc\n";

#[test]
fn names_differ_in_any_letter_case_and_do_not_depend_on_other_tests() {
    let long = "a very long name ".repeat(9);
    let titles = ["x + 1", "x - 1", "x 1", "X 1", "con", "a/b:c*?", &format!("{long}1"), &format!("{long}2")];
    let mut tests: Vec<String> =
        (1..).zip(titles).map(|(n, title)| storing(&format!("{title:?}"), &n.to_string())).collect();
    tests.push(storing("\"k\" for k in (Up, UP, a_b, a.b, up__and)", "k"));
    let file = format!("{}.t65", "f".repeat(200));
    let scratch = Scratch::new().with("p.asm", LABELS);
    let write =
        |tests: &[String]| scratch.write(&file, format!("machine 6502, 65c02\nload \"p.asm\"\n{}", tests.concat()));
    write(&tests);
    scratch.run("test").failed_with("is missing");
    scratch.run("review --accept").succeeded();
    let stored = names(&scratch);
    assert_eq!(stored.iter().map(|name| name.to_lowercase()).collect::<BTreeSet<_>>().len(), 2 * 13);
    assert!(stored.iter().all(|name| !name.contains(['<', '>', ':', '"', '\\', '|', '?', '*'])));
    tests.reverse();
    write(&tests);
    assert!(!scratch.run("test --update").succeeded().stdout.contains("snapshot"));
    for test in tests.chunks(1) {
        write(test);
        scratch.run("test").succeeded();
    }
    assert_eq!(names(&scratch), stored);
}

#[test]
fn names_of_the_first_release_are_used_where_they_are() {
    let scratch = Scratch::copy_of("tests/data/released/version-1-names");
    let stored = names(&scratch);
    for command in ["test", "test --update"] {
        let outcome = scratch.run(&format!("{command} names.t65")).succeeded();
        assert!(!outcome.stdout.contains("snapshot") && outcome.stderr.is_empty(), "{}", outcome.stdout);
    }
    replace(&scratch, "names.t65", "[$fb] = ", "[$fb] = 16 + ");
    assert!(!scratch.run("test names.t65").failed_with("0 passed").stderr.contains("missing"));
    scratch.run("review --accept").succeeded();
    assert_eq!(names(&scratch), stored);
    replace(&scratch, "names.t65", "test \"x + 1\"", "; ");
    scratch.run("test names.t65").succeeded();
}

#[test]
fn cases_that_shared_a_file_in_the_first_release_get_their_own() {
    let scratch = Scratch::copy_of("tests/data/released/version-1-names");
    assert!(!scratch.run("test shared.t65").succeeded().stdout.contains("unused"));
    let before = names(&scratch).len();
    replace(&scratch, "shared.t65", "= 7", "= k");
    scratch.run("test shared.t65 --update").succeeded();
    assert_eq!(names(&scratch).len(), before + 3);
    scratch.run("test shared.t65").succeeded();
}

#[test]
fn a_byte_with_an_unset_bit_shows_the_others() {
    let scratch = Scratch::copy_of("tests/data/released/version-1-names");
    assert!(scratch.run("test vague.t65").succeeded().stderr.contains("warning[vague-snapshot]"));
    scratch.run("test vague.t65 --update").succeeded();
    assert!(scratch.text("snapshots/vague__shifts__result.snap").ends_with("00 %1111111- --\n"));
    assert_eq!(scratch.run("test vague.t65").succeeded().stderr, "");
    replace(&scratch, "p.asm", "sec", "clc");
    scratch.run("test vague.t65").failed_with("%0000000-");
}

#[test]
fn ram_that_was_written_under_a_rom_is_what_is_stored() {
    let scratch = Scratch::new().with("p.asm", "* = $c000\nplot: lda #1\n sta $e000\n sta $a001\n rts\n").with(
        "t.t65",
        "load \"p.asm\"\ntest \"t\" { call plot : snapshot \"s\" { mem $e000..$e002, mem $a000..$a002 } }",
    );
    scratch.run("test --update").succeeded();
    assert!(scratch.text("snapshots/t__t__s@pal.snap").ends_with("$e000  01 --\n\nmemory\n  $a000  -- 01\n"));
    replace(&scratch, "p.asm", "#1", "#2");
    scratch.run("test").failed_with("has changed");
}

#[test]
fn a_new_picture_of_one_colour_is_pointed_out() {
    let with =
        |body: &str| Scratch::new().with("t.t65", format!("test \"t\" {{ {body} : snapshot \"s\" {{ screen }} }}"));
    let blank = with("[$d011] = 0 : run for 2 frames");
    assert!(blank.run("test --update").succeeded().stderr.contains("warning[blank-snapshot]"));
    assert_eq!(blank.run("test").succeeded().stderr, "");
    for sound in ["run for 2 frames", "allow blank-snapshot : [$d011] = 0 : run for 2 frames"] {
        assert_eq!(with(sound).run("test --update").succeeded().stderr, "");
    }
}

#[test]
fn a_picture_is_compared_by_its_colours() {
    let scratch = Scratch::new().with("t.t65", "test \"t\" { snapshot \"s\" { screen } }");
    scratch.run("test --update").succeeded();
    let file = "snapshots/t__t__s@pal.png";
    let mut reader = png::Decoder::new(std::io::Cursor::new(scratch.read(file))).read_info().unwrap();
    let mut indices = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut indices).unwrap();
    let palette: Vec<Vec<u8>> = reader.info().palette.as_ref().unwrap().chunks(3).map(<[u8]>::to_vec).collect();
    let rewrite = |kind: png::ColorType, data: &[u8]| {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, info.width, info.height);
        encoder.set_color(kind);
        encoder.set_palette(palette.iter().rev().flatten().copied().collect::<Vec<u8>>());
        encoder.write_header().unwrap().write_image_data(data).unwrap();
        scratch.write(file, bytes);
        scratch.run("test")
    };
    rewrite(png::ColorType::Indexed, &indices.iter().map(|index| 15 - index).collect::<Vec<u8>>()).succeeded();
    rewrite(png::ColorType::Indexed, &indices).failed_with("has changed");
    let mut colours: Vec<u8> = indices.iter().flat_map(|&index| palette[usize::from(index)].clone()).collect();
    rewrite(png::ColorType::Rgb, &colours).succeeded();
    colours[0] ^= 1;
    rewrite(png::ColorType::Rgb, &colours).failed_with("colours that a C64 lacks");
}

#[test]
fn review_is_not_offered_what_an_older_build_left() {
    let test = "test \"t\" { snapshot \"s\" { mem t..t + 1 } : expect [t] < 5 }\n";
    for (source, flags) in
        [("t: .byte 7", ""), ("t: .byte 7", "-k t --case 6502"), ("t: .byte", ""), ("t: .byte 1", "")]
    {
        let scratch =
            Scratch::new().with("p.asm", "t: .byte 1").with("t.t65", format!("machine 6502\nload \"p.asm\"\n{test}"));
        scratch.run("test --update").succeeded();
        scratch.write("p.asm", "t: .byte 2");
        scratch.run("test").failed_with("has changed");
        scratch.write("p.asm", source);
        scratch.run(&format!("test {flags}"));
        assert_eq!(Vec::from_iter(names(&scratch)), ["t__t__s.snap"], "{source} {flags}");
    }
}

#[test]
fn a_run_keeps_the_new_versions_of_what_it_did_not_run() {
    let tests = storing("\"one\" for n in 0..2", "n") + &storing("\"two\"", "2");
    let scratch = Scratch::new().with("GAME.T65", format!("machine c64 pal, ntsc\n{tests}"));
    for flags in ["", "-k two", "--case n=1", "--shard 1/2"] {
        scratch.run(&format!("test {flags}")).failed_with("is missing");
        assert_eq!(names(&scratch).len(), 6);
    }
    assert!(
        scratch
            .run("review --accept snapshots/GAME__two__s@pal.snap.new")
            .succeeded()
            .stdout
            .contains("1 snapshot acc")
    );
    assert!(scratch.run("review --accept snapshots").succeeded().stdout.contains("5 snapshots accepted"));
    assert!(!scratch.run("test").succeeded().stdout.contains("unused"));
}

#[test]
fn too_long_a_sweep_stops_at_its_first_snapshot() {
    let scratch = Scratch::new().with("t.t65", storing("\"t\" for m in 0..10000, n in 0..10000", "1"));
    scratch.run("test --update").failed_with("cannot take snapshots").failed_with("1 of 1 case failed");
    scratch.run("test --update --case m=1,n=2").succeeded();
}

#[test]
fn a_snapshot_that_cannot_be_written_hides_no_failure() {
    let tests = storing("\"new\"", "1") + "test \"wrong\" { let n = 1 : expect n == 2 }";
    let scratch = Scratch::new().with("t.t65", tests).with("snapshots", "");
    scratch.run("test --junit j.xml").failed_with("expected n == 2").failed_with("cannot write");
    assert!(scratch.text("j.xml").contains("<failure"));
    assert!(!scratch.run("test -k new --update").failed_with("cannot write").stdout.contains("updated"));
}
