//! The statements that change the board.

use super::names::built_in_direction;
use super::{Checker, build};
use crate::diagnostic::Span;
use crate::ir::{ColourId, Expr, ExprKind, LayerId, Statement, StatementKind, TileId, Type};
use crate::syntax::tree::{StatementForm, Word, WrittenExpr};
use crate::syntax::{Checked, Mistake};

impl<'a> Checker<'a> {
    /// One that names several layers becomes a statement for each.
    pub(super) fn board_change(
        &mut self,
        written: &'a StatementForm,
        span: Span,
        block: &mut Vec<Statement>,
    ) -> Checked<()> {
        self.forbid_in_function("change the board", span)?;
        let changes = match written {
            StatementForm::Put { colour, cells } => {
                let colour = self.colour(colour)?;
                self.forbid_fixed(&colour, "put anywhere")?;
                vec![StatementKind::Put {
                    layer: build::layer_of(&colour),
                    colour,
                    cells: self.check(cells, &Type::Set)?,
                }]
            }
            StatementForm::Remove { cells, layers } => {
                let (layers, cells) = self.cells_on_layers(cells, layers, "removed")?;
                self.on_each(&layers, [cells], block, |layer, [cells]| StatementKind::Put {
                    layer,
                    colour: build::colour(ColourId::EMPTY, layer, span),
                    cells,
                })
            }
            StatementForm::Exchange { a, b, layers } => {
                let cells = [self.check(a, &Type::Cell)?, self.check(b, &Type::Cell)?];
                let layers = self.layers_or(layers, LayerId::MAIN)?;
                self.on_each(&layers, cells, block, |layer, [a, b]| StatementKind::Exchange { layer, a, b })
            }
            StatementForm::Shift { cells, direction, layers } => {
                let (layers, cells) = self.cells_on_layers(cells, layers, "shifted")?;
                let values = [cells, self.check(direction, &Type::Direction)?];
                self.on_each(&layers, values, block, |layer, [cells, direction]| StatementKind::Shift {
                    layer,
                    cells,
                    direction,
                })
            }
            StatementForm::Fall { tile: name, direction } => {
                let tile = self.tile_named(&name.text, name.span)?;
                let cells = Expr { kind: ExprKind::Tile(tile), ty: Type::Set, span: name.span };
                self.forbid_fixed(&cells, "made to fall")?;
                vec![StatementKind::Fall { tile, direction: self.check(direction, &Type::Direction)? }]
            }
            StatementForm::Pack(side) => {
                vec![StatementKind::Pack(built_in_direction(&side.text).expect("the grammar demands a side"))]
            }
            _ => unreachable!("the caller deals with every other statement"),
        };
        self.spend(changes.len() - 1, 0, span)?;
        block.extend(changes.into_iter().map(|kind| Statement { kind, span }));
        Ok(())
    }

    /// The values are worked out once, before any layer changes.
    fn on_each<const N: usize>(
        &mut self,
        layers: &[LayerId],
        mut values: [Expr; N],
        block: &mut Vec<Statement>,
        change: impl Fn(LayerId, [Expr; N]) -> StatementKind,
    ) -> Vec<StatementKind> {
        if layers.len() > 1 {
            values =
                values.map(|value| (value.span, value)).map(|(span, value)| self.keep("value", value, span, block));
        }
        layers.iter().map(|&layer| change(layer, values.clone())).collect()
    }

    fn layers_or(&self, names: &[Word], usual: LayerId) -> Checked<Vec<LayerId>> {
        let mut layers = Vec::new();
        for name in names {
            let layer = self.layer_named(&name.text, name.span)?;
            if layers.contains(&layer) {
                return Err(Mistake::new(name.span, format!("the layer `{}` is named twice", name.text)));
            }
            layers.push(layer);
        }
        Ok(if layers.is_empty() { vec![usual] } else { layers })
    }

    /// The layers and the cells that a `remove` or a `shift` works on.
    fn cells_on_layers(&mut self, cells: &'a WrittenExpr, names: &[Word], verb: &str) -> Checked<(Vec<LayerId>, Expr)> {
        let cells = self.set_or_colour(cells)?;
        let own = self.own_layer(&cells);
        let layers = self.layers_or(names, own)?;
        if layers.contains(&own) {
            self.forbid_fixed(&cells, verb)?;
        }
        Ok((layers, self.coerce(cells, &Type::Set)?))
    }

    /// A value that is about to be a set, but still tells its layer.
    pub(super) fn set_or_colour(&mut self, expr: &'a WrittenExpr) -> Checked<Expr> {
        let value = self.infer(expr)?;
        if value.ty == Type::Text { self.to_colour(value) } else { Ok(value) }
    }

    /// The layer of a bare tile or of a colour, and the main one for anything else.
    pub(super) fn own_layer(&self, value: &Expr) -> LayerId {
        match value.kind {
            ExprKind::Tile(tile) => self.script.tiles[tile.index()].layer,
            _ => build::layer_of(value),
        }
    }

    pub(super) fn is_fixed_tile(&self, tile: TileId) -> bool {
        self.script.tiles[tile.index()].colours.iter().all(|colour| self.script.colours[colour.index()].fixed)
    }

    /// Whether this names a fixed tile or one of its colours.
    pub(super) fn is_fixed(&self, value: &Expr) -> bool {
        match value.kind {
            ExprKind::Tile(tile) => self.is_fixed_tile(tile),
            ExprKind::Colour(colour) => self.script.colours[colour.index()].fixed,
            _ => false,
        }
    }

    pub(super) fn forbid_fixed(&self, value: &Expr, verb: &str) -> Checked<()> {
        if self.is_fixed(value) {
            return Err(Mistake::new(value.span, format!("a fixed tile cannot be {verb}"))
                .help("declare the tile without `fixed`"));
        }
        Ok(())
    }

    /// Evaluates a value now, for use later.
    pub(super) fn keep(&mut self, name: &str, value: Expr, span: Span, block: &mut Vec<Statement>) -> Expr {
        if build::is_plain(&value) {
            return value;
        }
        let local = self.hidden_local(name, value.ty.clone());
        block.push(Statement { kind: StatementKind::Let(local, value), span });
        self.local(local, span)
    }
}
