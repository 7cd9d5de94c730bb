; A stand-in for the C64's KERNAL: its variables, and the addresses that programs call.
;
; The four files of this folder are assembled as one, this one first. Only the bytes that they fill count as
; modelled, and a jump anywhere else stops the run. So an entry point holds little more than a jump, and the
; routines lie where Commodore's ROM has its tape and RS-232 drivers, which no program enters.

PORT_DIRECTION  = $00
PORT            = $01
text            = $22           ; word
number          = $62           ; high byte, then low
stop_row        = $91           ; the keyboard row that has the STOP key
jiffies         = $a0           ; three bytes, highest first
source          = $ac           ; word: the row that a scroll copies
source_colours  = $ae           ; word
last_key        = $c5
keys_waiting    = $c6
reverse         = $c7
key             = $cb           ; 64 for none
row_start       = $d1           ; word
column          = $d3
in_quotes       = $d4
last_column     = $d5
row             = $d6
character       = $d7
inserts         = $d8           ; how many of the next characters fill an inserted gap
row_pages       = $d9           ; 25 bytes
row_colours     = $f3           ; word
key_table       = $f5           ; word
key_buffer      = $0277
colour          = $0286
screen_page     = $0288
buffer_size     = $0289
repeat_mode     = $028a         ; $80 all keys, $40 none, 0 space, delete and the cursor keys
repeat_speed    = $028b
repeat_delay    = $028c
modifiers       = $028d         ; 1 shift, 2 Commodore, 4 control
font_lock       = $0291
is_pal          = $02a6
irq_vector      = $0314
brk_vector      = $0316
nmi_vector      = $0318
output_vector   = $0326
stop_vector     = $0328
get_vector      = $032a

VIC             = $d000
VIC_MEMORY      = $d018
SID_VOLUME      = $d418
COLOUR_RAM      = $d800
CIA1            = $dc00
CIA2            = $dd00

ROWS            = 25
COLUMNS         = 40
NO_KEY          = 64

        * = $a000               ; BASIC's cold and warm start
        .word $e394, $e37b
        * = $a474               ; READY
        jmp ready
        * = $ab1e
        jmp print_text
        * = $bdcd
        jmp print_number
        * = $e147               ; where a program that SYS started returns to
        jmp ready
        * = $e37b
        jmp ready

        * = $e50a
        jmp plot
        * = $e518
        jmp reset_editor
        * = $e536
        jmp reset_colour
        * = $e544
        jmp clear_screen
        * = $e566
        jmp home
        * = $e56c
        jmp find_cursor
        * = $e5a0
        jmp reset_vic
        * = $e716
        jmp print
        * = $e9ff
        jmp clear_row

        * = $ea31               ; the default IRQ handler
        jsr count_jiffy
        jmp $ea7b
        * = $ea7b
        jsr scan_keyboard
        lda CIA1 + 13           ; $ea7e
        pla                     ; $ea81
        tay
        pla
        tax
        pla
        rti
        jmp scan_keyboard       ; $ea87

        * = $f13e
        jmp get_key
        * = $f1ca
        jmp print
        * = $f6ed
        jmp test_stop

        * = $fd15
        jmp reset_vectors
        * = $fd30
default_vectors:
        .word $ea31, $fe66, $fe47, $f34a, $f291, $f20e, $f250, $f333
        .word $f157, $f1ca, $f6ed, $f13e, $f32f, $fe66, $f4a5, $f5ed
        jmp reset_memory        ; $fd50
        * = $fda3
        jmp reset_io

        * = $fe43               ; NMI
        sei
        jmp (nmi_vector)
        pha                     ; $fe47, the default handler
        lda CIA2 + 13
        pla
        rti
        * = $febc
        pla
        tay
        pla
        tax
        pla
        rti

        * = $ff48               ; IRQ and BRK. Raster code counts on these 29 cycles and on this stack frame.
        pha
        txa
        pha
        tya
        pha
        tsx
        lda $0104,x
        and #$10
        beq not_break
        jmp (brk_vector)
not_break:
        jmp (irq_vector)
        jmp reset_editor        ; $ff5b

        * = $ff81
        jmp $ff5b               ; CINT
        jmp $fda3               ; IOINIT
        jmp $fd50               ; RAMTAS
        jmp $fd15               ; RESTOR
        * = $ff9f
        jmp $ea87               ; SCNKEY
        * = $ffd2
        jmp (output_vector)     ; CHROUT
        * = $ffdb
        jmp set_time            ; SETTIM
        jmp read_time           ; RDTIM
        jmp (stop_vector)       ; STOP
        jmp (get_vector)        ; GETIN
        * = $ffea
        jmp count_jiffy         ; UDTIM
        * = $fff0
        jmp $e50a               ; PLOT

        * = $fffa
        .word $fe43, $fce2, $ff48
