// A statement that has read a later label runs again, even if its value was known. A `.label` does not.
        * = $1000
        .function letter(ignored) { .return 'x' + 0 }
        .byte letter(late)
        lda #letter(late)
        .byte letter(1)
        .label kept = letter(late)
        .byte kept + late
        .encoding "screencode_upper"
        .label late = $10
