 .segment "CODE"
 * = $1000
 .word $1002
 rts
