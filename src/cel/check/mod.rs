//! Types a parsed expression against the schema, and lowers it to an [`Expr`].

mod calls;
mod loops;
mod messages;

use ::cel::IdedExpr;
use ::cel::common::ast::{self, EntryExpr, LiteralValue};

use super::expr::{Element, Expr, Form, Selection};
use super::place::{escape, is_reserved, unescape};
use super::types::Type;
use super::{Environment, Place, Problem, eval, syntax};
use crate::base::wording;
use crate::releases::Gate;
use crate::schema::Schema;
pub(super) use loops::variables_bound_by;
pub(super) use messages::{JSON_PATCH, OBJECT};

const OLD_SELF: usize = 1;
const MAX_TYPE_SIZE: usize = 64;

pub(super) const TYPE_NAMES: &str = "bool int uint double string bytes list map null_type type optional_type net.IP net.CIDR \
    google.protobuf.Duration google.protobuf.Timestamp";

/// What an expression touches.
#[derive(Default)]
pub(super) struct Uses<'s> {
    pub old_self: bool,
    pub fields: Vec<&'s Schema>,
    /// It looks into a value whose type is known only at run time, so it may touch any field.
    pub unknown_fields: bool,
}

type Typed<'s> = Result<(Form, Type<'s>), Problem>;

struct Checker<'s> {
    environment: Environment,
    variables: Vec<(String, Type<'s>)>,
    uses: Uses<'s>,
    /// The arguments of `format` may be literals of mixed types.
    in_format: bool,
    extras: Extras,
    /// Those of the types that have no schema, each as `Type.name`.
    fields: Vec<(String, Type<'s>)>,
}

/// What only some of the server's environments have.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extras {
    None,
    /// `cel.bind`.
    Bindings,
    /// `Object{}`, `JSONPatch{}` and `jsonpatch.escapeKey`.
    Mutations,
}

/// Checks `source`, which stands at `place` and must give a `result`.
pub(super) fn compile<'s>(
    source: &str,
    place: Place<'s>,
    optional_old_self: bool,
    result: &Type<'s>,
    environment: Environment,
) -> Result<(Expr, Uses<'s>), Problem> {
    if !place.is_visible() {
        return refuse("CEL cannot see a field that has no type, nor a list or map of such".to_owned());
    }
    let own = Type::of(place);
    let old = if optional_old_self { own.clone().optional() } else { own.clone() };
    let variables = vec![("self".to_owned(), own), ("oldSelf".to_owned(), old)];
    let mut checker = Checker::new(variables, environment, Extras::None);
    let (expr, found) = checker.check(&syntax::parse(source)?)?;
    if found != *result && found != Type::Unbound {
        return refuse(format!("it must give a {result}, and gives {found}"));
    }
    Ok((expr, checker.uses))
}

/// Checks `source`, which sees `variables` in place of `self`. One named `Type.name` declares a field.
pub(super) fn compile_in<'s>(
    source: &str,
    variables: Vec<(String, Type<'s>)>,
    environment: Environment,
    extras: Extras,
) -> Result<(Expr, Type<'s>), Problem> {
    Checker::new(variables, environment, extras).check(&syntax::parse(source)?)
}

fn refuse<T>(why: String) -> Result<T, Problem> {
    Err(Problem::Refused(why))
}

/// `a.b.c`, if the expression is no more than that.
fn dotted_name(expr: &IdedExpr) -> Option<String> {
    match &expr.expr {
        ast::Expr::Ident(name) => Some(name.trim_start_matches('.').to_owned()),
        ast::Expr::Select(select) if !select.test => Some(dotted_name(&select.operand)? + "." + &select.field),
        _ => None,
    }
}

fn no_field<'k, T>(name: &str, known: impl Iterator<Item = &'k str>) -> Result<T, Problem> {
    let hint = wording::did_you_mean(name, known).map(|hint| format!("; {hint}")).unwrap_or_default();
    refuse(format!("there is no field `{name}`{hint}"))
}

fn type_name<'s>(name: &str) -> Option<(Form, Type<'s>)> {
    TYPE_NAMES.split(' ').find(|known| *known == name).map(|name| (Form::TypeName(name), Type::Simple("type")))
}

impl<'s> Checker<'s> {
    fn new(declared: Vec<(String, Type<'s>)>, environment: Environment, extras: Extras) -> Self {
        let (fields, variables) = declared.into_iter().partition(|(name, _)| name.contains('.'));
        Self { environment, variables, uses: Uses::default(), in_format: false, extras, fields }
    }

    fn check(&mut self, expr: &IdedExpr) -> Result<(Expr, Type<'s>), Problem> {
        let (form, found) = match &expr.expr {
            ast::Expr::Literal(literal) => Ok(Self::literal(literal)),
            ast::Expr::Ident(name) => self.variable(name.trim_start_matches('.')),
            ast::Expr::Select(select) => match dotted_name(expr).and_then(|name| type_name(&name)) {
                Some(typed) => Ok(typed),
                None if select.test => self.select(&select.operand, &select.field, Selection::Presence),
                None => self.select(&select.operand, &select.field, Selection::Value),
            },
            ast::Expr::Call(call) => self.call(call),
            ast::Expr::List(list) => self.list(list),
            ast::Expr::Map(map) => self.map(map),
            ast::Expr::Comprehension(comprehension) => self.comprehension(comprehension),
            ast::Expr::Struct(message) if self.extras == Extras::Mutations => self.message(message),
            ast::Expr::Struct(_) | ast::Expr::Unspecified => Err(Problem::Unsupported("it builds a message".into())),
        }?;
        if found.size() > MAX_TYPE_SIZE {
            return Err(Problem::Unsupported("its values nest too deeply".into()));
        }
        Ok((Expr::new(form, &found), found))
    }

    fn condition(&mut self, expr: &IdedExpr) -> Result<Expr, Problem> {
        let (expr, found) = self.check(expr)?;
        if found.join(&Type::BOOL).is_some() { Ok(expr) } else { refuse(format!("expected a bool, found {found}")) }
    }

    fn literal(literal: &LiteralValue) -> (Form, Type<'s>) {
        let found = match literal {
            LiteralValue::Null => Type::NULL,
            _ => Type::Simple(eval::literal(literal).type_name()),
        };
        (Form::Literal(literal.clone()), found)
    }

    fn variable(&mut self, name: &str) -> Typed<'s> {
        let Some(slot) = self.variables.iter().rposition(|(known, _)| known == name) else {
            return type_name(name).ok_or_else(|| Problem::Refused(format!("`{name}` is not a variable")));
        };
        self.uses.old_self |= slot == OLD_SELF;
        Ok((Form::Variable(slot), self.variables[slot].1.clone()))
    }

    fn select(&mut self, operand: &IdedExpr, name: &str, selection: Selection) -> Typed<'s> {
        let (operand, holder) = self.check(operand)?;
        let (holder, is_optional) = match holder {
            Type::Optional(inner) => (*inner, true),
            plain => (plain, selection == Selection::Optional),
        };
        let found = match holder {
            Type::Map(_, values) => *values,
            Type::Object(place) => self.field(place, name)?,
            Type::Simple(holder) if self.declared_fields(holder).next().is_some() => {
                match self.declared_fields(holder).find(|(known, _)| *known == name) {
                    Some((_, found)) => found.clone(),
                    None => return no_field(name, self.declared_fields(holder).map(|(known, _)| known)),
                }
            }
            Type::Simple(OBJECT | messages::PART_OF_OBJECT | JSON_PATCH) => Type::Dyn,
            Type::Dyn | Type::Unbound => {
                self.uses.unknown_fields = true;
                Type::Dyn
            }
            other => return refuse(format!("cannot select `{name}` from a value of type {other}")),
        };
        let found = match selection {
            Selection::Presence => Type::BOOL,
            _ if is_optional => found.optional(),
            _ => found,
        };
        Ok((Form::Select(Box::new(operand), name.to_owned(), selection), found))
    }

    fn declared_fields(&self, holder: &str) -> impl Iterator<Item = (&str, &Type<'s>)> {
        let latest_first = self.fields.iter().rev();
        latest_first.filter_map(move |(name, found)| Some((name.strip_prefix(holder)?.strip_prefix('.')?, found)))
    }

    fn field(&mut self, holder: Place<'s>, name: &str) -> Result<Type<'s>, Problem> {
        let Some(field) = holder.field(&unescape(name)) else {
            let spellings: Vec<String> = holder.schema.properties.keys().map(|known| escape(known)).collect();
            return no_field(name, spellings.iter().map(String::as_str));
        };
        if !field.is_visible() {
            return refuse(format!("CEL cannot see the field `{name}`, because it or its values have no type"));
        }
        if is_reserved(name) {
            self.environment
                .require(format_args!("`{name}` in place of `{}`", escape(name)), Gate::CelKeywordFields)?;
        }
        self.uses.fields.push(field.schema);
        Ok(Type::of(field))
    }

    /// Widens `common`, the type of a literal's items so far, to cover one more.
    fn element(&mut self, value: &IdedExpr, optional: bool, common: &mut Type<'s>) -> Result<Element, Problem> {
        let (value, found) = match self.check(value)? {
            (value, Type::Optional(inner)) if optional => (value, *inner),
            (_, found) if optional && !found.is_open() => {
                return refuse(format!("expected an optional, found {found}"));
            }
            typed => typed,
        };
        *common = match common.join(&found) {
            Some(both) => both,
            None if self.in_format => Type::Dyn,
            None => return refuse(format!("a literal cannot hold both {common} and {found}")),
        };
        Ok(Element { value, optional })
    }

    fn list(&mut self, list: &ast::ListExpr) -> Typed<'s> {
        let mut items = Type::Unbound;
        let mut optional = list.optional_indices.iter().peekable();
        let elements = list.elements.iter().enumerate();
        let elements = elements.map(|(at, item)| self.element(item, optional.next_if_eq(&&at).is_some(), &mut items));
        let elements: Vec<Element> = elements.collect::<Result<_, _>>()?;
        self.refuse_mixed(elements.iter())?;
        Ok((Form::List(elements), items.list()))
    }

    fn map(&mut self, map: &ast::MapExpr) -> Typed<'s> {
        let (mut keys, mut values, mut entries) = (Type::Unbound, Type::Unbound, Vec::new());
        for entry in &map.entries {
            if let EntryExpr::MapEntry(entry) = &entry.expr {
                let key = self.element(&entry.key, false, &mut keys)?.value;
                entries.push((key, self.element(&entry.value, entry.optional, &mut values)?));
            }
        }
        self.refuse_mixed(entries.iter().map(|(_, value)| value))?;
        Ok((Form::Map(entries), Type::map(keys, values)))
    }

    /// To the server, `dyn` is a type of its own. Ours may stand for one that we cannot tell, but not in a field of a
    /// variable such as `object`.
    fn refuse_mixed<'e>(&self, mut elements: impl Iterator<Item = &'e Element> + Clone) -> Result<(), Problem> {
        fn is_in_dyn_variable(expr: &Expr) -> bool {
            match &expr.form {
                Form::Select(operand, _, Selection::Value) => is_in_dyn_variable(operand),
                form => matches!(form, Form::Variable(_)) && expr.gives == Type::Dyn,
            }
        }
        let is_dyn_field = |it: &Element| matches!(it.value.form, Form::Select(..)) && is_in_dyn_variable(&it.value);
        let is_constant = |it: &&Element| matches!(it.value.form, Form::Literal(_)) && it.value.gives != Type::NULL;
        match elements.clone().find(is_constant) {
            Some(constant) if !self.in_format && elements.any(is_dyn_field) => {
                refuse(format!("a literal cannot hold both {} and dyn; convert one of them", constant.value.gives))
            }
            _ => Ok(()),
        }
    }
}
