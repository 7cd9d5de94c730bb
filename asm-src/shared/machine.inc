; What both demos need of the C64: the ROMs out of the way, and raster interrupts of their own.

        .include "c64.inc"

DISPLAY_OFF     = %00001011     ; VIC_CONTROL1, with 25 rows
DISPLAY_ON      = %00011011

; With interrupts masked: blanks the display, silences the CIAs, and banks out BASIC and the KERNAL.
.macro takeOverMachine
        lda #DISPLAY_OFF
        sta VIC_CONTROL1
        lda #COLOUR_BLACK
        sta VIC_BORDER
        lda #$7f
        sta CIA1_INTERRUPT
        sta CIA2_INTERRUPT
        bit CIA1_INTERRUPT
        lda #$ff                ; no keyboard column is driven, so port A reads joystick 2 alone
        sta CIA1_PORT_A
        lda #<ignoreRestoreKey
        sta CPU_NMI_VECTOR
        lda #>ignoreRestoreKey
        sta CPU_NMI_VECTOR + 1
        lda #$35
        sta CPU_PORT
.endmacro

.macro enableRasterInterrupt
        lda #1
        sta VIC_IRQ_ENABLE
        sta VIC_IRQ_STATUS
        cli
.endmacro

; Clobbers: A
.macro nextInterrupt handler, line
        lda #<handler
        sta CPU_IRQ_VECTOR
        lda #>handler
        sta CPU_IRQ_VECTOR + 1
        lda #line
        sta VIC_RASTER
.endmacro

.macro enterInterrupt
        pha
        txa
        pha
        tya
        pha
        lda #1
        sta VIC_IRQ_STATUS
.endmacro

.macro leaveInterrupt
        pla
        tay
        pla
        tax
        pla
        rti
.endmacro

ignoreRestoreKey:
        rti

; Watches the beam go through the lines from 256 on: PAL has 56 of them, and NTSC 7 at most.
; Out:      A = 1 on PAL, 0 on NTSC
.proc IsPal
-       bit VIC_CONTROL1
        bmi -
-       bit VIC_CONTROL1
        bpl -
        lda #0                  ; equivalent if +1: both standards have line 257
-       ora VIC_RASTER
        bit VIC_CONTROL1
        bmi -
        cmp #8                  ; equivalent if +1: PAL gives 63
        lda #0
        rol
        rts
.endproc
