// A label before a macro, loop, condition or .lohifill has its labels as fields.
        .macro store() { sta target: $ffff }
        .word call.target, rounds[1].spot, choice.spot, table.hi
call:   store()
rounds: .for (var i = 0; i < 2; i++) { spot: nop }
choice: .if (false) { spot: inx } else { spot: iny }
table:  .lohifill 2, $1234 + i
