; No name can reach into a macro call.
.macro wait
        .local again
again:  bne again
.endmacro
        wait
        jmp again`1
