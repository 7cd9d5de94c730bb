; A word in the first column is a label until there is a macro of its name.
* = $1000
        .include "pause.inc"
.macro pause
        nop
.endmacro
        .include "pause.inc"
        .word pause
