//! Calls of built-in functions.

use super::items::{FOLDS, GENERATORS, needs_body};
use super::names::Meaning;
use super::{Checker, build};
use crate::diagnostic::Span;
use crate::ir::{Builtin, DirectionId, Expr, LayerId, NameKind, Transform, Type};
use crate::syntax::tree::{ExprForm, Word, WrittenExpr};
use crate::syntax::{Checked, Mistake};

/// A type in a signature.
#[derive(Clone, Copy)]
enum FixedType {
    Int,
    Bool,
    Cell,
    Set,
    Direction,
    Directions,
    Text,
    Grid,
    Grids,
}

impl FixedType {
    fn ty(self) -> Type {
        match self {
            Self::Int => Type::Int,
            Self::Bool => Type::Bool,
            Self::Cell => Type::Cell,
            Self::Set => Type::Set,
            Self::Direction => Type::Direction,
            Self::Directions => build::list_of(Type::Direction),
            Self::Text => Type::Text,
            Self::Grid => Type::Grid,
            Self::Grids => build::list_of(Type::Grid),
        }
    }
}

/// The name, the parameters in words, the operation, and the types of the parameters and of the result.
type Signature = (&'static str, &'static str, Builtin, &'static [FixedType], FixedType);

/// The functions whose types never vary.
const REGULAR: &[Signature] = {
    use FixedType::{Bool, Cell, Direction, Directions, Grid, Grids, Int, Set, Text};
    &[
        ("any", "set", Builtin::Any, &[Set], Bool),
        ("row", "cell", Builtin::Row, &[Cell], Int),
        ("column", "cell", Builtin::Column, &[Cell], Int),
        ("cell", "row, column", Builtin::Cell, &[Int, Int], Cell),
        ("manhattan", "cell, cell", Builtin::Manhattan, &[Cell, Cell], Int),
        ("row_cells", "row", Builtin::RowCells, &[Int], Set),
        ("column_cells", "column", Builtin::ColumnCells, &[Int], Set),
        ("rows_of", "set", Builtin::RowsOf, &[Set], Set),
        ("columns_of", "set", Builtin::ColumnsOf, &[Set], Set),
        ("back", "set, direction", Builtin::Back, &[Set, Direction], Set),
        ("wrap", "cell, direction", Builtin::Wrap, &[Cell, Direction], Cell),
        ("opposite", "direction", Builtin::Opposite, &[Direction], Direction),
        ("neighbours", "set, directions", Builtin::Neighbours, &[Set, Directions], Set),
        ("neighbors", "set, directions", Builtin::Neighbours, &[Set, Directions], Set),
        ("flood", "from, through, directions", Builtin::Flood, &[Set, Set, Directions], Set),
        ("ray", "from, direction, through", Builtin::Ray, &[Set, Direction, Set], Set),
        ("slide", "cell, direction, through", Builtin::Slide, &[Cell, Direction, Set], Cell),
        ("distance", "from, to, through, directions", Builtin::Distance, &[Set, Set, Set, Directions], Int),
        ("translate", "set, rows, columns", Builtin::Translate, &[Set, Int, Int], Set),
        ("places", "grid", Builtin::Places, &[Grid], Set),
        ("footprint", "grid, cell", Builtin::Footprint, &[Grid, Cell], Set),
        ("height", "grid", Builtin::Height, &[Grid], Int),
        ("width", "grid", Builtin::Width, &[Grid], Int),
        ("rotate", "grid", Builtin::Turned(Transform::Rotate), &[Grid], Grid),
        ("half_turn", "grid", Builtin::Turned(Transform::HalfTurn), &[Grid], Grid),
        ("mirror", "grid", Builtin::Turned(Transform::Mirror), &[Grid], Grid),
        ("flip", "grid", Builtin::Turned(Transform::Flip), &[Grid], Grid),
        ("transpose", "grid", Builtin::Turned(Transform::Transpose), &[Grid], Grid),
        ("rotations", "grid", Builtin::Rotations, &[Grid], Grids),
        ("orientations", "grid", Builtin::Orientations, &[Grid], Grids),
        ("abs", "integer", Builtin::Abs, &[Int], Int),
        ("min", "integer, integer", Builtin::Min, &[Int, Int], Int),
        ("max", "integer, integer", Builtin::Max, &[Int, Int], Int),
        ("upper", "text", Builtin::Upper, &[Text], Text),
        ("lower", "text", Builtin::Lower, &[Text], Text),
        ("initial", "text", Builtin::Initial, &[Text], Text),
        ("letter", "integer", Builtin::Letter, &[Int], Text),
    ]
};

const IRREGULAR: &str = "size fits none first last next at colour color number palette runs clusters find shape length \
    prepend append drop_first drop_last clockwise anticlockwise";

/// Every built-in name that brackets can follow.
pub(crate) fn names<'a>() -> impl Iterator<Item = &'a str> {
    REGULAR.iter().map(|signature| signature.0).chain(IRREGULAR.split(' ')).chain(FOLDS).chain(GENERATORS)
}

pub(super) fn wrong_count(name: &Word, given: usize, parameters: &str) -> Box<Mistake> {
    let given = if given == 1 { "1 argument".to_owned() } else { format!("{given} arguments") };
    Mistake::new(name.span, format!("`{}` does not take {given}", name.text))
        .help(format!("write `{}({parameters})`", name.text))
}

pub(super) fn arity<'a, const N: usize>(
    name: &Word,
    arguments: &'a [WrittenExpr],
    parameters: &str,
) -> Checked<&'a [WrittenExpr; N]> {
    arguments.try_into().map_err(|_| wrong_count(name, arguments.len(), parameters))
}

impl<'a> Checker<'a> {
    pub(super) fn call(
        &mut self,
        name: &Word,
        arguments: &'a [WrittenExpr],
        wanted_item: Option<&Type>,
        span: Span,
    ) -> Checked<Expr> {
        let text = name.text.as_str();
        if let Some(&function) = self.functions.get(text) {
            self.note_use(NameKind::Call, text, name.span);
            return self.function_call(function.ok_or_else(Mistake::follow_on)?, name, arguments, span);
        }
        if let Some(&(_, words, builtin, parameters, result)) = REGULAR.iter().find(|signature| signature.0 == text) {
            if arguments.len() != parameters.len() {
                return Err(wrong_count(name, arguments.len(), words));
            }
            let values = arguments.iter().zip(parameters).map(|(argument, kind)| self.check(argument, &kind.ty()));
            return Ok(build::builtin(builtin, values.collect::<Checked<Vec<_>>>()?, result.ty(), span));
        }
        match text {
            "none" => {
                let [set] = arity(name, arguments, "set")?;
                Ok(build::not(build::builtin(Builtin::Any, [self.check(set, &Type::Set)?], Type::Bool, span), span))
            }
            "first" | "last" => self.end(name, arguments, span),
            "next" => self.next(name, arguments, span),
            "at" => self.at(name, arguments, span),
            "runs" | "clusters" => self.matches(name, arguments, span),
            "count" => self.plain_count(arguments, span),
            "colour" | "color" | "number" | "palette" => self.colour_call(name, arguments, span),
            "clockwise" | "anticlockwise" => {
                let [direction] = arity(name, arguments, "direction")?;
                self.quarter_turn(name, direction, span)
            }
            "size" => {
                let (cells, is_grid) = self.grid_or(&arity::<1>(name, arguments, "set")?[0], &Type::Set)?;
                Ok(build::builtin(if is_grid { Builtin::GridSize } else { Builtin::Size }, [cells], Type::Int, span))
            }
            "fits" => {
                let [piece, room] = arity(name, arguments, "piece, room")?;
                let ((piece, is_grid), room) = (self.grid_or(piece, &Type::Set)?, self.check(room, &Type::Set)?);
                Ok(build::builtin(
                    if is_grid { Builtin::GridFits } else { Builtin::Fits },
                    [piece, room],
                    Type::Set,
                    span,
                ))
            }
            "find" => self.find(name, arguments, span),
            "shape" => self.shape(name, arguments, span),
            "length" | "prepend" | "append" | "drop_first" | "drop_last" => {
                self.list_call(name, arguments, wanted_item, span)
            }
            _ => Err(self.unknown_function(name)),
        }
    }

    fn unknown_function(&self, name: &Word) -> Box<Mistake> {
        let text = name.text.as_str();
        if FOLDS.contains(&text) {
            return needs_body(name);
        }
        if GENERATORS.contains(&text) {
            return Mistake::new(name.span, format!("`{text}` gives items, not a value"))
                .help(format!("it follows `in`, as in `count(x in {text}(...))`"));
        }
        let mistake = self.unknown("function", text, name.span);
        match self.meaning(text) {
            Some(Meaning::Direction(_)) => mistake.help(format!("a step in a direction is `next(c, {text})`")),
            Some(_) => mistake.help(format!("`{text}` is a value, and takes no `(...)`")),
            None => mistake.suggest(text, self.functions.keys().copied().chain(names())),
        }
    }

    /// `first` or `last`.
    fn end(&mut self, name: &Word, arguments: &'a [WrittenExpr], span: Span) -> Checked<Expr> {
        let [whole] = arity(name, arguments, "set or list")?;
        let (whole, is_first) = (self.infer(whole)?, name.text == "first");
        match whole.ty.clone() {
            Type::List(item) if is_first => {
                Ok(build::builtin(Builtin::Index, [whole, build::int(1, span)], *item, span))
            }
            Type::List(item) => self.sharing([whole], span, |[list]| {
                let length = build::builtin(Builtin::Length, [list.clone()], Type::Int, span);
                build::builtin(Builtin::Index, [list, length], *item, span)
            }),
            _ => {
                let builtin = if is_first { Builtin::First } else { Builtin::Last };
                Ok(build::builtin(builtin, [self.coerce(whole, &Type::Set)?], Type::Cell, span))
            }
        }
    }

    fn next(&mut self, name: &Word, arguments: &'a [WrittenExpr], span: Span) -> Checked<Expr> {
        let [from, direction] = arity(name, arguments, "cell or set, direction")?;
        let from = self.infer(from)?;
        let (builtin, ty) =
            if from.ty == Type::Cell { (Builtin::Step, Type::Cell) } else { (Builtin::Next, Type::Set) };
        Ok(build::builtin(builtin, [self.coerce(from, &ty)?, self.check(direction, &Type::Direction)?], ty, span))
    }

    fn at(&mut self, name: &Word, arguments: &'a [WrittenExpr], span: Span) -> Checked<Expr> {
        let (first, rest) = arguments.split_first().ok_or_else(|| wrong_count(name, 0, "cell"))?;
        let (cell, is_grid) = self.grid_or(first, &Type::Cell)?;
        let (builtin, values, layer): (fn(LayerId) -> Builtin, _, _) = match rest {
            [row, column, layer @ ..] if is_grid && layer.len() < 2 => {
                (Builtin::GridItem, vec![cell, self.check(row, &Type::Int)?, self.check(column, &Type::Int)?], layer)
            }
            _ if is_grid => return Err(wrong_count(name, arguments.len(), "grid, row, column")),
            [grid, layer @ ..] if layer.len() == 1 || layer.is_empty() && self.may_name_grid(grid) => {
                (Builtin::GridAt, vec![self.overlay(grid)?, cell], layer)
            }
            [] | [_] => (Builtin::At, vec![cell], rest),
            _ => return Err(wrong_count(name, arguments.len(), "cell")),
        };
        let layer = match layer.first() {
            None => LayerId::MAIN,
            Some(WrittenExpr { kind: ExprForm::Name(name), span, .. }) => self.layer_named(name, *span)?,
            Some(other) => return Err(Mistake::new(other.span, "expected the name of a layer or of a grid")),
        };
        Ok(build::builtin(builtin(layer), values, Type::Colour(layer), span))
    }

    /// `runs` or `clusters`.
    fn matches(&mut self, name: &Word, arguments: &'a [WrittenExpr], span: Span) -> Checked<Expr> {
        let is_runs = name.text == "runs";
        let (tile, least, directions) = match arguments {
            [tile, least] if is_runs => (tile, least, None),
            [tile, least, directions] => (tile, least, Some(directions)),
            _ => return Err(wrong_count(name, arguments.len(), "tile, size, directions")),
        };
        let (tile, least) = (self.tile_argument(tile)?, self.check(least, &Type::Int)?);
        let directions = self.check_optional(directions, &FixedType::Directions.ty())?;
        let directions =
            directions.unwrap_or_else(|| build::directions(&[DirectionId::RIGHT, DirectionId::DOWN], span));
        let builtin = if is_runs { Builtin::Runs(tile) } else { Builtin::Clusters(tile) };
        Ok(build::builtin(builtin, [least, directions], Type::Set, span))
    }

    fn colour_call(&mut self, name: &Word, arguments: &'a [WrittenExpr], span: Span) -> Checked<Expr> {
        if name.text == "palette" {
            let [tile] = arity(name, arguments, "tile")?;
            let tile = &self.script.tiles[self.tile_argument(tile)?.index()];
            let colours: Vec<Expr> = tile.colours.iter().map(|&id| build::colour(id, tile.layer, span)).collect();
            let ty = Type::Colour(tile.layer);
            self.spend(colours.len(), 0, span)?;
            return Ok(build::list(colours, ty, span));
        }
        if let ([tile, number], "colour" | "color") = (arguments, name.text.as_str()) {
            let (tile, number) = (self.tile_argument(tile)?, self.check(number, &Type::Int)?);
            return self.numbered_colour(tile, number, span);
        }
        let [colour] = arity(name, arguments, if name.text == "number" { "colour" } else { "\"glyph\"" })?;
        let colour = self.colour(colour)?;
        Ok(if name.text == "number" { build::builtin(Builtin::Number, [colour], Type::Int, span) } else { colour })
    }

    fn list_call(
        &mut self,
        name: &Word,
        arguments: &'a [WrittenExpr],
        wanted_item: Option<&Type>,
        span: Span,
    ) -> Checked<Expr> {
        let builtin = match name.text.as_str() {
            "length" => Builtin::Length,
            "prepend" => Builtin::Prepend,
            "append" => Builtin::Append,
            "drop_first" => Builtin::DropFirst,
            _ => Builtin::DropLast,
        };
        if matches!(builtin, Builtin::Prepend | Builtin::Append) {
            let [list, item] = arity(name, arguments, "list, item")?;
            let (list, ty) = self.any_list(list, wanted_item)?;
            return Ok(build::builtin(builtin, [list, self.check(item, &ty)?], build::list_of(ty), span));
        }
        let [list] = arity(name, arguments, "list")?;
        let (list, item) = self.any_list(list, wanted_item)?;
        let ty = if builtin == Builtin::Length { Type::Int } else { build::list_of(item) };
        Ok(build::builtin(builtin, [list], ty, span))
    }
}
