; An argument is scanned before it becomes generated text.
.macro put text
        .byte text
.endmacro
        put `4142`
