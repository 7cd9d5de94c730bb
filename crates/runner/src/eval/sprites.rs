//! `drawn`, and the fields of sprites and of records of calls.

use std::sync::Arc;

use rasterline_object::Address;
use rasterline_rig::{Fault, Place, Register, Vocabulary};
use rasterline_sim::{DrawnSprite, SpriteState};
use rasterline_source::Span;

use super::expression::at;
use super::until::Pace;
use super::{Interpreter, OrFailure, error};
use crate::snapshot::sprite_register;
use crate::syntax::Field;
use crate::value::Value;

/// A look at a frame may have to make one, which a `run until` must not do without end.
const STEPS_IN_A_LOOK: usize = 1000;

fn sprite_field(number: u8, sprite: &SpriteState, field: Field) -> Option<Value> {
    Some(Value::Integer(match field {
        Field::Number => number.into(),
        Field::Enabled => sprite.enabled.into(),
        Field::X => sprite.x.into(),
        Field::Y => sprite.y.into(),
        Field::Colour => sprite.colour.into(),
        Field::VisibleWidth => sprite.visible_width.into(),
        Field::Pointer => sprite.pointer.into(),
        Field::Multicolour => sprite.multicolour.into(),
        Field::Wide => sprite.expand_x.into(),
        Field::Tall => sprite.expand_y.into(),
        Field::Behind => sprite.behind_graphics.into(),
        Field::A => return None,
    }))
}

impl Interpreter<'_> {
    /// Notes a look at the last whole frame.
    pub(super) fn look(&mut self, span: Span) -> OrFailure<()> {
        self.sense(Pace::EachFrame);
        self.spend(if self.senses.is_some() { STEPS_IN_A_LOOK } else { 0 }, span)
    }

    pub(super) fn drawn_sprites(&mut self, span: Span) -> OrFailure<Arc<[DrawnSprite]>> {
        self.look(span)?;
        let sprites: Option<Arc<[DrawnSprite]>> = self.rig.drawn_sprites().map_err(|fault| self.fault(&fault, span))?;
        sprites.ok_or_else(|| error("there is no picture", span))
    }

    pub(super) fn drawn(&mut self, span: Span) -> OrFailure<Value> {
        let sprites: Arc<[DrawnSprite]> = self.drawn_sprites(span)?;
        self.spend(sprites.len(), span)?;
        at(Value::list(sprites.iter().map(|&sprite| Value::Drawn(Arc::new(sprite))).collect()), span)
    }

    pub(super) fn field(&mut self, value: &Value, field: Field, span: Span) -> OrFailure<Value> {
        let missing = || error(format!("{} has no `.{}`", value.kind(), field.word()), span);
        match value {
            Value::Calls(entries) => {
                let register = Register::from_word(field.word()).ok_or_else(missing)?;
                self.spend(entries.len(), span)?;
                let values = entries.iter().map(|entry| self.rig.register_at_entry(entry, register));
                values.collect::<Result<Vec<u8>, _>>().map(Value::bytes).map_err(|fault| self.fault(&fault, span))
            }
            Value::Sprite(number) => {
                self.sense(Pace::EachInstruction);
                let sprite: SpriteState = self.c64(span)?.sprite((*number).into()).ok_or_else(missing)?;
                if let Some(reads) = &mut self.reads {
                    reads.extend(sprite_register((*number).into(), field.word(), &self.rig).map(Place::Memory));
                }
                let checked: Result<(), Fault> = match field {
                    Field::X => self.rig.check_sprite_x(*number),
                    Field::Y => self.rig.check_setting(0xD001 + 2 * Address::from(*number), 0xFF),
                    Field::Colour => self.rig.check_setting(0xD027 + Address::from(*number), 0xFF),
                    Field::Pointer => self.rig.check_sprite_pointers(&self.c64(span)?.vic_state()),
                    _ => Ok(()),
                };
                checked.map_err(|fault| self.fault(&fault, span))?;
                sprite_field(*number, &sprite, field).ok_or_else(missing)
            }
            Value::Drawn(sprite) if field == Field::Y => Ok(Value::Integer(sprite.line.into())),
            Value::Drawn(sprite) => sprite_field(sprite.number, &sprite.state, field).ok_or_else(missing),
            Value::List(list) if list.items().iter().all(|item| matches!(item, Value::Drawn(_))) => {
                self.spend(list.items().len(), span)?;
                let fields = list.items().iter().map(|sprite| self.field(sprite, field, span));
                at(Value::list(fields.collect::<OrFailure<Vec<Value>>>()?), span)
            }
            _ => Err(missing()),
        }
    }
}
