; The painter. A tile's picture is built up out of sight, each object over those before it, and then copied to the
; bitmap ahead of the beam.
;
; Pixels: %00 is black, %01 the sky, %10 a shade and %11 a light. Each row of the strip has its own three colours.

BITMAP          = $6000
COLOUR_CELLS    = $5c00
BITMAP_MODE     = %00100000     ; in VIC_CONTROL1

ROWS            = 22            ; the panel has the rest
LINES           = 8 * ROWS
FOOT            = 4

        .zprange $02, $ff               ; the ROMs are gone
        .zp source, 2
        .zp mask, 2
        .zp target, 2
        .zp turn
        .zp rows

        .var strip, 4 * LINES, align=256        ; four bytes a line
        .var stripShades, ROWS          ; the colours of %01 and %10
        .var stripLights, ROWS

.macro advance pointer, bytes
        lda pointer
        clc                     ; equivalent if dropped: every use happens to find it clear
        adc #<bytes
        sta pointer
        lda pointer + 1
        adc #>bytes
        sta pointer + 1
.endmacro

.macro drawWith routine
        lda #<routine
        sta drawObject
        lda #>routine
        sta drawObject + 1
        lda #0
        sta turn
        jsr GetTileData
.endmacro

; Paints each tile whose objects have changed, or changed sides with the viewer.
.proc PaintChanges
        lda #TILES - 1
        sta xTile
@tile:  drawWith CountIfBelow
        jsr DrawObjectStackFast
        ldx xTile
        lda turn
        cmp shownBelow,x
        beq @same
        sta shownBelow,x
        jsr PaintBackdrop
        drawWith PaintObject
        jsr DrawObjectStack
        jsr ShowStrip
@same:  dec xTile
        bpl @tile
        rts
.endproc

.proc CountIfBelow
        compareWithViewer
        bcc +
        inc turn
+       rts
.endproc

; In:       Y = the object, which is kept
.proc PaintObject
        sty object
        jsr BaseLine
        sta base
        compareWithViewer
        lda objectTypes,y
        rol                     ; each type has a picture from below, and one from above
        tax
        lda base
        adc #FOOT
        jsr PaintImage

        ldy object
        ldx objectTypes,y
        lda base
        lsr
        lsr
        lsr
        tay
        lda objectRows,x
        sta rows
@colour:
        lda objectShades,x
        ora #COLOUR_BLUE << 4
        sta stripShades - 1,y
        dey
        dec rows
        bne @colour

        lda base:#0
        sec
        sbc #11
        jsr PointAtLine
        inc turn
        lda turn
        asl
        asl
        asl
        tax
        ldy #3
@digit: lda font + 8 * '0',x
        lsr
        lsr
        ora (target),y
        sta (target),y
        inx
        iny
        iny
        iny
        iny
        cpy #4 * 7              ; equivalent if +1: Y goes from 27 to 31
        bcc @digit
        ldy object:#0
        rts
.endproc

; In:       A = a line
; Out:      target = its place in the strip
; Keeps:    X, Y
.proc PointAtLine
        sta target
        lda #0
        .for bit, 1, 2
            asl target
            rol
        .endfor
        adc #>strip
        sta target + 1
        rts
.endproc

; An image is its height, its bytes, and then their masks.
; In:       X = its number; A = the line after its last
.proc PaintImage
        ldy imagesLo,x
        sty source
        ldy imagesHi,x
        sty source + 1
        ldy #0
        sec
        sbc (source),y
        jsr PointAtLine
        lda (source),y
        asl
        asl
        tay
        inc source
        bne +
        inc source + 1
+       adc source
        sta mask
        lda source + 1
        adc #0
        sta mask + 1
@byte:  dey
        lda (target),y
        and (mask),y
        ora (source),y
        sta (target),y
        tya
        bne @byte
        rts
.endproc

; The sky, and the ground of tile xTile.
.proc PaintBackdrop
        jsr GetTileAltitude
        asl
        asl
        eor #$ff
        adc #(HORIZON - OBJECT_LIFT / 8) / 8 + 1
        sta groundRow
        asl
        asl
        asl
        sta groundLine

        lda #0
        jsr PointAtLine
        ldx #0
        ldy #0
@line:  lda skyLines,x
        cpx groundLine:#0
        bcc @fill
        txa
        sbc groundLine
        stx line
        tax
        lda soilLines,x
        ldx line:#0
@fill:  .for byte, 1, 4
            sta (target),y
            iny
        .endfor
        bne +
        inc target + 1
+       inx
        cpx #LINES
        bne @line

        ldx xTile
        ldy #ROWS - 1
@row:   lda #COLOUR_WHITE
        sta stripLights,y
        lda #COLOUR_BLUE << 4 | COLOUR_LIGHT_BLUE
        cpy groundRow:#0
        bcc @sky
        lda #COLOUR_LIGHT_GREEN
        sta stripLights,y
        lda #COLOUR_BLUE << 4 | COLOUR_GREEN
@sky:   sta stripShades,y
        dey
        bpl @row

        .for star, 0, 2
            lda starLines + star * TILES,x
            jsr PointAtLine
            txa
            adc #star
            and #3
            tay
            lda (target),y
            ora #%00110000 >> 2 * star
            sta (target),y
        .endfor
        cpx #MOON_TILE
        bne @slope
        ldx #IMAGE_MOON
        lda #MOON_LINE
        jsr PaintImage

@slope: jsr GetTileData
        bcs @done
        and #TILE_SHAPE
        beq @done
        adc #IMAGE_SLOPES - 1
        tax
        lda groundLine
        adc #SOIL_DEPTH
        jsr PaintImage
        ldy groundRow
        ldx #4
@grass: lda #COLOUR_BLUE << 4 | COLOUR_GREEN
        sta stripShades - 1,y
        lda #COLOUR_LIGHT_GREEN
        sta stripLights - 1,y
        dey
        dex
        bne @grass
@done:  rts
.endproc

; Starts as the beam leaves the landscape, and stays ahead of it all the way down the next frame.
.proc ShowStrip
        ldx xTile
        lda bitmapLo,x
        sta target
        lda bitmapHi,x
        sta target + 1
        txa
        asl
        asl
        sta shades
        sta lights
        lda #>COLOUR_CELLS
        sta shades + 1
        lda #>COLOUR_RAM
        sta lights + 1
        lda #<strip
        sta source
        lda #>strip
        sta source + 1

        lda VIC_IRQ_ENABLE      ; until the display is on, nobody is looking
        lsr
        bcc +
-       lda VIC_RASTER
        sec                     ; equivalent if dropped: both branches that lead here need it set
        sbc #SPRITE_TOP + 1 + LINES
        cmp #16
        bcs -
+       ldx #0

nextRow:
        .for column, 0, 3
            .for line, 0, 7
                ldy #4 * line + column
                lda (source),y
                ldy #8 * column + line
                sta (target),y
            .endfor
        .endfor
        ldy #3
@cell:  lda stripShades,x
        sta shades:COLOUR_CELLS,y
        lda stripLights,x
        sta lights:COLOUR_RAM,y
        dey
        bpl @cell
rowIsShown:
        advance source, 32
        advance target, 320
        advance shades, 40
        advance lights, 40
        inx
        cpx #ROWS
        beq @done
        jmp nextRow
@done:  rts
.endproc

.proc SetUpScreen
        lda CIA2_PORT_A
        and #%11111100
        ora #3 - (BITMAP >> 14)
        sta CIA2_PORT_A
        lda #<(COLOUR_CELLS & $3fff) >> 6 | (BITMAP & $3fff) >> 10
        sta VIC_MEMORY
        lda #%00011000          ; multicolour, 40 columns
        sta VIC_CONTROL2
        lda #COLOUR_BLACK
        sta VIC_BACKGROUND

        ldx #7
@sprite:
        lda spriteShapes,x
        sta COLOUR_CELLS + $3f8,x
        lda #COLOUR_YELLOW
        sta VIC_SPRITE0_COLOUR,x
        txa
        asl
        tay
        lda spriteX,x
        sta VIC_SPRITE0_X,y
        dex
        bpl @sprite
        stx VIC_SPRITE_ENABLE
        lda #%11111100
        sta VIC_SPRITE_EXPAND_X

        lda #<BITMAP + 320 * ROWS
        sta target
        lda #>BITMAP + 320 * ROWS
        sta target + 1
        ldx #0
@letter:
        lda panelInks,x
        sta COLOUR_RAM + 40 * ROWS,x
        lda panelText,x
        sta source
        lda #0
        .for bit, 1, 3
            asl source
            rol
        .endfor
        sta source + 1
        advance source, font
        ldy #7
-       lda (source),y
        sta (target),y
        dey
        bpl -
        advance target, 8
        inx
        cpx #40 * (25 - ROWS)
        bne @letter
        rts
.endproc
