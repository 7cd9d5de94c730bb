; Built apart from strays.asm, so the linker cannot keep that program's variables away from `scratch`.
        * = $c800
scratch = $fb
by_constant:
        sta scratch
        rts
