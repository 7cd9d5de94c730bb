; A landscape from the side, with the Sentinel on its tower. The dashed line is the viewer's height, and the digit by
; each object is its turn in the drawing of its stack.
;
; Joystick 2: left and right choose a tile; up and down move the viewer. With fire held, up adds a boulder, right adds
; a robot, down absorbs and left drains.

        .basic_start start
        .include "../stacks.asm"
        .include "../../shared/art.inc"
        .include "../../shared/machine.inc"

TILES           = 10            ; one row of the landscape, 32 pixels a tile each way
SHAPE_RISING    = 1             ; a slope's altitude is that of its low side
SHAPE_FALLING   = 2

; The screen line of an object's base is HORIZON - altitude / 8.
HORIZON         = 192 + OBJECT_LIFT / 8
HIGHEST_BASE    = 32
EYE_LEVEL       = 16            ; an object's altitude is drawn this far above its base: level with a boulder's top

VIEWER_LOWEST   = $0180
VIEWER_HIGHEST  = $0600
VIEWER_STEP     = 8             ; one screen line

        .zp cursor
        .zp viewer, 2                   ; the interrupt moves this, and the main loop copies it to viewerHeight
        .var pushed                     ; the joystick's bits in the last frame, 1 for pushed
        .var move                       ; a direction pushed with fire, until the main loop has made the move
        .var moveTile
        .var refusalFrames
        .var shownBelow, TILES          ; for each tile's picture, how many objects were not above the viewer

start:  sei
        takeOverMachine
        jsr BuildLandscape
        lda #0
        sta pushed
        sta move
        sta refusalFrames
        lda #4
        sta cursor
        lda #<$0300
        sta viewer
        sta viewerHeight
        lda #>$0300
        sta viewer + 1
        sta viewerHeight + 1
        jsr SetUpScreen
        jsr PaintChanges
        jsr PlaceSprites
        nextInterrupt frameInterrupt, 251
        enableRasterInterrupt

mainLoop:
        jsr MakeMove
        sei
        lda viewer
        ldx viewer + 1
        cli
        sta viewerHeight
        stx viewerHeight + 1
        jsr PaintChanges
        jmp mainLoop

frameInterrupt:
        enterInterrupt
        lda #DISPLAY_ON | BITMAP_MODE
        sta VIC_CONTROL1
        jsr ReadJoystick
        jsr PlaceSprites
        leaveInterrupt
frameInterruptEnd:

; ---------------------------------------------------------------------------------------------------------------------
; The landscape

ground: .byte $20, $10 | SHAPE_FALLING, $10, $10, $10, $10 | SHAPE_RISING, $20, $20 | SHAPE_RISING, $30, $30

; Pairs of tile and type.
firstObjects:
        .byte 2, OBJECT_TREE
        .byte 3, OBJECT_BOULDER, 3, OBJECT_ROBOT
        .byte 6, OBJECT_BOULDER, 6, OBJECT_BOULDER, 6, OBJECT_SENTRY
        .byte 8, OBJECT_TOWER, 8, OBJECT_SENTINEL
        .byte 9, OBJECT_TREE
firstObjectsEnd:

.proc BuildLandscape
        jsr ResetObjects
        lda #0
        sta zTile
        ldx #TILES - 1
@tile:  stx xTile
        lda ground,x
        jsr SetTileData
        lda #$ff
        sta shownBelow,x
        dex
        bpl @tile

        ldy #0                  ; equivalent if dropped: SetTileData happens to leave Y at 0
@object:
        sty next
        lda firstObjects,y
        sta xTile
        jsr FindFreeObject
        lda firstObjects + 1,y
        jsr SpawnObjectOnTile
        ldy next:#0
        iny
        iny
        cpy #firstObjectsEnd - firstObjects
        bne @object
        rts
.endproc

.proc MakeMove
        lda move
        beq @done
        ldx moveTile
        stx xTile
        jsr TryMove
        bcs @refused
        ldx xTile
        lda #$ff
        sta shownBelow,x
        jmp @made
@refused:
        lda #20
        sta refusalFrames
@made:  lda #0
        sta move
@done:  rts
.endproc

; In:       A = the direction
; Out:      carry set when refused
.proc TryMove
        cmp #JOYSTICK_DOWN
        bne +
        jmp AbsorbTopObject
+       cmp #JOYSTICK_LEFT
        bne +
        jmp DrainTopObject
+       ldx #OBJECT_BOULDER
        cmp #JOYSTICK_UP
        beq +
        ldx #OBJECT_ROBOT
+       txa
        jsr CreateObject
        bcs @done
        txa
        tay
        jsr BaseLine
        cmp #HIGHEST_BASE       ; equivalent if -1: bases are 16 lines apart
        bcc @offScreen
        clc
@done:  rts

@offScreen:
        jsr AbsorbTopObject
        sec
        rts
.endproc

; In:       A, X = an altitude, high and low
; Out:      A = its line, where altitude 0 is on line `zero`
.macro lineOfAltitude zero
        stx low
        .for bit, 1, 3
            lsr
            ror low
        .endfor
        lda #zero
        sec
        sbc low:#0
.endmacro

; In:       Y = an object
; Out:      A = the screen line of its base
.proc BaseLine
        lda yObjectHi,y
        ldx yObjectLo,y
        lineOfAltitude HORIZON
        rts
.endproc

; ---------------------------------------------------------------------------------------------------------------------
; The joystick and the sprites, from the interrupt

.proc ReadJoystick
        lda CIA1_PORT_A
        eor #$ff
        tax
        lda pushed
        stx pushed
        eor #$ff
        and pushed
        and #%1111
        tay                     ; the directions that have just been pushed
        txa
        and #JOYSTICK_FIRE
        beq @steer
        lda move
        bne @done
        sty move
        lda cursor
        sta moveTile
@done:  rts

@steer: lda cursor
        cpy #JOYSTICK_LEFT
        bne +
        sbc #1
        bmi @viewer
+       cpy #JOYSTICK_RIGHT
        bne +
        adc #1 - 1              ; the carry is set
        cmp #TILES
        beq @viewer
+       sta cursor

@viewer:
        txa
        lsr
        bcs @up
        lsr
        bcc @done
        lda #<VIEWER_LOWEST
        cmp viewer
        lda #>VIEWER_LOWEST
        sbc viewer + 1
        bcs @done
        lda viewer
        sbc #VIEWER_STEP - 1
        sta viewer
        bcs @done
        dec viewer + 1
        rts

@up:    lda viewer + 1
        cmp #>VIEWER_HIGHEST
        bcs @done
        lda viewer
        adc #VIEWER_STEP
        sta viewer
        bcc @done
        inc viewer + 1
        rts
.endproc

; Sprite 0 is the cursor, sprite 1 the viewer's eye, and the rest its line of sight.
.proc PlaceSprites
        lda viewer + 1
        ldx viewer
        lineOfAltitude HORIZON - EYE_LEVEL + SPRITE_TOP - EYE_CENTRE
        ldx #14
-       sta VIC_SPRITE0_Y,x
        dex
        dex
        bne -

        ldx cursor
        lda cursorY,x
        sta VIC_SPRITE0_Y
        lda cursorX,x
        sta VIC_SPRITE0_X
        cpx #8
        lda #SIGHT_MSBS >> 1
        rol
        sta VIC_SPRITE_X_MSB
        ldx #COLOUR_WHITE
        lda refusalFrames
        beq +
        dec refusalFrames
        ldx #COLOUR_LIGHT_RED
+       stx VIC_SPRITE0_COLOUR
        rts
.endproc

        .include "paint.inc"
        .include "graphics.inc"
