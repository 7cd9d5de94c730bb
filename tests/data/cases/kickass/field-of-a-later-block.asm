// A variable that holds a label of a later block is known as soon as that block has run, unless it is an `.if`'s.
        * = $1000
        .var plain = block.x
        .var deep = block.inner.x
        .var chosen = branch.x
        .var called = call.x
        .macro Define() { .label x = $50 }
call:   Define()
block:  {
            .label x = $20
inner:      { .label x = $30 }
        }
branch: .if (true) { .label x = $40 }
        .eval plain++
        lda plain
        lda deep
        lda chosen
        lda called
