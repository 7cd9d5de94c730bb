.word $0801
.org $0801
: jmp :-
