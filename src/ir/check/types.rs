//! Types as written, and how one kind of value stands for another.

use super::{Checker, build};
use crate::diagnostic::Span;
use crate::ir::{Builtin, ColourId, Expr, ExprKind, LayerId, Type};
use crate::syntax::tree::TypeName;
use crate::syntax::{Checked, Mistake, one_of};

const TYPES: [&str; 9] = ["int", "bool", "cell", "set", "direction", "colour", "text", "list", "grid"];

pub(super) fn is_set_like(ty: &Type) -> bool {
    matches!(ty, Type::Set | Type::Cell | Type::Colour(_))
}

pub(super) fn check_item(ty: &Type, span: Span) -> Checked<()> {
    match ty {
        Type::List(_) | Type::Text => Err(Mistake::new(span, "a list cannot hold lists or texts")),
        _ => Ok(()),
    }
}

/// Whether this can only be `empty`, which is a colour of every layer.
fn is_empty(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Colour(id) => *id == ColourId::EMPTY,
        ExprKind::If(parts) => parts[1..].iter().all(is_empty),
        _ => false,
    }
}

impl Checker<'_> {
    /// A type with its limits ignored.
    pub(super) fn resolve_type(&self, name: &TypeName) -> Checked<Type> {
        let item = match name.item.text.as_str() {
            "int" => Type::Int,
            "bool" => Type::Bool,
            "cell" => Type::Cell,
            "set" => Type::Set,
            "direction" => Type::Direction,
            "colour" | "color" => Type::Colour(self.layer_or_main(name.layer.as_ref())?),
            "text" => Type::Text,
            "grid" => Type::Grid,
            "list" => build::list_of(Type::Int),
            other => {
                return Err(Mistake::new(name.item.span, format!("unknown type `{other}`"))
                    .suggest(other, TYPES)
                    .help(format!("a type is {}", one_of(TYPES))));
            }
        };
        if let (Some(layer), false) = (&name.layer, matches!(item, Type::Colour(_))) {
            return Err(Mistake::new(layer.span, "only a colour is on a layer"));
        }
        if name.is_list {
            check_item(&item, name.item.span)?;
            return Ok(build::list_of(item));
        }
        Ok(item)
    }

    /// The type of anything but a variable of the state.
    pub(super) fn value_type(&self, name: &TypeName) -> Checked<Type> {
        match name.range.as_ref().or(name.capacity.as_ref()) {
            Some(limit) => Err(Mistake::new(limit.span, "only a `var` outside any block has a range or a capacity")),
            None => self.resolve_type(name),
        }
    }

    /// A type as it is written.
    pub(super) fn spell(&self, ty: &Type) -> String {
        match ty {
            Type::Int => "int".into(),
            Type::Bool => "bool".into(),
            Type::Cell => "cell".into(),
            Type::Set => "set".into(),
            Type::Direction => "direction".into(),
            Type::Colour(_) if self.script.layers.len() == 1 => "colour".into(),
            Type::Colour(layer) => format!("colour on {}", self.script.layers[layer.index()].name),
            Type::List(item) => format!("list of {}", self.spell(item)),
            Type::Text => "text".into(),
            Type::Grid => "grid".into(),
        }
    }

    pub(super) fn describe(&self, ty: &Type) -> String {
        match ty {
            Type::Int => "an integer".into(),
            Type::Bool => "a condition".into(),
            _ => format!("a {}", self.spell(ty)),
        }
    }

    pub(super) fn unexpected(&self, wanted: &str, found: &Expr) -> Box<Mistake> {
        Mistake::new(found.span, format!("expected {wanted}, found {}", self.describe(&found.ty)))
    }

    fn mismatch(&self, wanted: &Type, found: &Expr) -> Box<Mistake> {
        if let (Type::Cell, ExprKind::Tile(tile)) = (wanted, self.whole_tile(found).as_ref().unwrap_or(&found.kind)) {
            let name = &self.script.tiles[tile.index()].name;
            return Mistake::new(found.span, format!("expected a cell, found the tile `{name}`"))
                .help(format!("any number of cells may hold it; `first({name})` gives the first"));
        }
        let mistake = self.unexpected(&self.describe(wanted), found);
        mistake.help(match (wanted, &found.ty) {
            (Type::Bool, ty) if is_set_like(ty) => "`any(...)` and `none(...)` test a set",
            (Type::Bool, Type::Int) => "compare it, as in `n > 0`",
            (Type::Int, Type::Set) => "`size(...)` counts a set's cells",
            (Type::Int, Type::Colour(_)) => "`size(...)` counts a colour's cells, and `number(...)` reads its glyph",
            (Type::Int, Type::Bool) => "write `if ... then 1 else 0`",
            (Type::Int, Type::List(_)) => "`length(...)` counts a list's items",
            (Type::Cell, Type::Set | Type::Colour(_)) => "`first(...)` gives a set's first cell",
            (Type::Colour(_), Type::Cell) => "`at(...)` gives the colour in a cell",
            (Type::Colour(_), Type::Set) => "name one colour, by its glyph in quotes or with `at(...)`",
            (Type::Colour(_), Type::Colour(_)) => "name the layer, as in `colour on LAYER` or `at(c, LAYER)`",
            (Type::Set, Type::List(_)) => "`length(...)` counts a list's items, and `union(x in ...: x)` joins them",
            (Type::List(item), found) if **item == *found => "`[...]` makes a list of one item",
            (Type::Set, Type::Grid) => "`footprint(grid, cell)` lays a grid on the board",
            (Type::Grid, Type::List(_)) => "take one at a time, with `g in ...`",
            (Type::Grid, _) => "declare one with `grid NAME` or `input NAME: grid`",
            (Type::Direction, Type::List(_)) => "take one at a time, with `d in ...`",
            _ => return self.unexpected(&self.describe(wanted), found),
        })
    }

    pub(super) fn colour_of_glyph(&self, glyph: &str, span: Span) -> Checked<ColourId> {
        match self.glyphs.get(glyph).and_then(Option::as_deref) {
            Some([]) => Ok(ColourId::EMPTY),
            Some(&[colour]) => Ok(colour),
            Some(_) => Err(Mistake::new(span, format!("the glyph `{glyph}` stands for several tiles, not one colour"))),
            None if self.damage.glyphs => Err(Mistake::follow_on()),
            None => Err(Mistake::new(span, format!("no tile has the glyph `{glyph}`"))),
        }
    }

    /// A colour of any layer.
    pub(super) fn to_colour(&self, expr: Expr) -> Checked<Expr> {
        match expr.kind {
            _ if matches!(expr.ty, Type::Colour(_)) => Ok(expr),
            ExprKind::Text(glyph) => {
                let id = self.colour_of_glyph(&glyph, expr.span)?;
                Ok(build::colour(id, self.script.colours[id.index()].layer, expr.span))
            }
            ExprKind::If(parts) if expr.ty == Type::Text => {
                let [condition, yes, no] = *parts;
                let (yes, no) = (self.to_colour(yes)?, self.to_colour(no)?);
                let ty = if is_empty(&yes) { no.ty.clone() } else { yes.ty.clone() };
                Ok(build::choice(condition, self.coerce(yes, &ty)?, self.coerce(no, &ty)?, expr.span))
            }
            _ => Err(self.mismatch(&Type::Colour(LayerId::MAIN), &expr)),
        }
    }

    pub(super) fn coerce(&self, expr: Expr, wanted: &Type) -> Checked<Expr> {
        let span = expr.span;
        match (&expr.ty, wanted) {
            (found, _) if found == wanted => Ok(expr),
            (_, Type::Text) => Ok(Expr { kind: ExprKind::Join(vec![expr]), ty: Type::Text, span }),
            (Type::Cell, Type::Set) => Ok(build::single(expr)),
            (&Type::Colour(layer), Type::Set) => Ok(match self.whole_tile(&expr) {
                Some(kind) => Expr { kind, ty: Type::Set, span },
                None => build::builtin(Builtin::Holding(layer), [expr], Type::Set, span),
            }),
            (Type::Text, Type::Set | Type::Colour(_)) if matches!(expr.kind, ExprKind::Text(_) | ExprKind::If(_)) => {
                self.coerce(self.to_colour(expr)?, wanted)
            }
            (Type::Colour(_), Type::Colour(_)) if is_empty(&expr) => match expr.kind {
                ExprKind::If(parts) => {
                    let [condition, yes, no] = *parts;
                    Ok(build::choice(condition, self.coerce(yes, wanted)?, self.coerce(no, wanted)?, span))
                }
                kind => Ok(Expr { kind, ty: wanted.clone(), span }),
            },
            (Type::Direction, Type::List(item)) if **item == Type::Direction => {
                Ok(build::list(vec![expr], Type::Direction, span))
            }
            _ => Err(self.mismatch(wanted, &expr)),
        }
    }

    /// The tile of which a literal is the only colour.
    fn whole_tile(&self, colour: &Expr) -> Option<ExprKind> {
        let ExprKind::Colour(id) = colour.kind else { return None };
        let tile = self.script.colours[id.index()].tile?;
        (self.script.tiles[tile.index()].colours.len() == 1).then_some(ExprKind::Tile(tile))
    }

    /// The one type that several values can all take.
    pub(super) fn common_type(&self, values: &[&Expr]) -> Checked<Type> {
        let among_tiles = values.iter().any(|value| matches!(value.ty, Type::Colour(_) | Type::Set));
        let glyph = |value: &Expr| match value.ty {
            Type::Text if among_tiles => self.to_colour(value.clone()).ok(),
            _ => None,
        };
        let glyphs: Vec<Option<Expr>> = values.iter().map(|value| glyph(value)).collect();
        let mut values: Vec<&Expr> =
            values.iter().zip(&glyphs).map(|(value, glyph)| glyph.as_ref().unwrap_or(value)).collect();
        if values.iter().any(|value| value.ty == Type::Text) {
            return Ok(Type::Text);
        }
        values.sort_by_key(|value| is_empty(value));
        let mut common = values[0].ty.clone();
        for value in &values[1..] {
            common = match (&common, &value.ty) {
                (a, b) if a == b => continue,
                (Type::Colour(_), Type::Colour(_)) if is_empty(value) => continue,
                (a, b) if is_set_like(a) && is_set_like(b) => Type::Set,
                (Type::Direction, Type::List(item)) | (Type::List(item), Type::Direction)
                    if **item == Type::Direction =>
                {
                    build::list_of(Type::Direction)
                }
                _ => return Err(self.mismatch(&common, value)),
            };
        }
        Ok(common)
    }
}
