//! The one way from a document to the objects that kubectl or `oc process` would send.

mod key;
pub(crate) mod patch;
mod sops;
pub(crate) mod template;
mod tool_config;
pub(crate) mod variables;

use crate::base::Gvk;
use crate::base::{Route, Step};
use crate::yaml::{Entry, Node, Span, Value, unknown};
pub(crate) use key::ObjectKey;
pub(crate) use template::Parameters;
pub(crate) use tool_config::{is_left_out_by_kustomize, is_tool_config};

/// What stands where an object should. It may be anything.
#[derive(Clone)]
pub(crate) struct Object<'a> {
    pub node: Node<'a>,
    /// The position, among the document's objects, of the Template that it came out of.
    pub template: Option<usize>,
    /// Some values may be marked as unknown.
    pub may_hold_unknowns: bool,
}

/// What a document stands for.
#[derive(Default)]
pub(crate) struct Contents<'a> {
    /// In the order of the text. A Template comes before its own objects, and is as it was written.
    pub objects: Vec<Object<'a>>,
    pub problems: Vec<Problem<'a>>,
}

/// What keeps a List or a Template from being unpacked as its author meant.
pub(crate) enum Problem<'a> {
    /// With the inner List, less its items.
    NestedList(Node<'a>),
    /// With the List, whose `items` are no list.
    OddItems(Node<'a>),
    /// With the Template's position among the objects.
    Parameter(usize, template::Problem),
    /// With the object's position, the place, the name as it is written, and the one that has a value.
    Variable(usize, Span, String, String),
}

/// How a document is filled in before it is sent.
#[derive(Debug, Default)]
pub(crate) struct Reader {
    pub parameters: Parameters,
    /// Fill in `${NAME}` as Flux does.
    pub substitutes: bool,
}

impl Reader {
    /// `text` is what `root` was read from.
    pub(crate) fn read<'a>(&self, mut root: Node<'a>, text: &str) -> Contents<'a> {
        let mut contents = Contents { objects: Vec::with_capacity(1), problems: Vec::new() };
        if !root.is_null() {
            unknown::set_own_marks_aside(&mut root, text);
            let is_encrypted = sops::set_aside(&mut root);
            self.unpack(Object { node: root, template: None, may_hold_unknowns: is_encrypted }, false, &mut contents);
        }
        contents
    }

    fn unpack<'a>(&self, mut object: Object<'a>, is_in_list: bool, contents: &mut Contents<'a>) {
        if is_list(&object.node) {
            let items = take_members(&mut object.node, "items");
            let items = items.into_iter().map(|item| with_kind_of_list(item, &object.node));
            for node in items.collect::<Vec<_>>() {
                self.unpack(Object { node, ..object }, true, contents);
            }
            let is_odd =
                |items: &Node| !matches!(items.value, Value::List(_) | Value::Null) && !items.could_be_anything();
            if is_in_list {
                contents.problems.push(Problem::NestedList(object.node));
            } else if object.node.get("items").is_some_and(is_odd) {
                contents.problems.push(Problem::OddItems(object.node));
            }
        } else if template::is_template(&object.node) && object.template.is_none() {
            let position = contents.objects.len();
            contents.objects.push(object.clone());
            let problems = template::process(&mut object.node, &self.parameters);
            contents.problems.extend(problems.into_iter().map(|problem| Problem::Parameter(position, problem)));
            for node in take_members(&mut object.node, "objects") {
                self.unpack(Object { node, template: Some(position), may_hold_unknowns: true }, false, contents);
            }
        } else {
            if self.substitutes && object.template.is_none() {
                for (span, name, meant) in variables::misspelt(&object.node, &self.parameters) {
                    contents.problems.push(Problem::Variable(contents.objects.len(), span, name, meant));
                }
                variables::substitute(&mut object.node, Some(&self.parameters));
                object.may_hold_unknowns = true;
            }
            contents.objects.push(object);
        }
    }

    /// The objects that reach a server from all the documents of `text` that can be read. A Template is not among them.
    pub(crate) fn objects_in<'a>(&self, text: &'a str) -> impl Iterator<Item = Object<'a>> {
        let documents = crate::yaml::parts(text).filter_map(|(part, document)| Some((part, document.ok()?)));
        let objects = documents.flat_map(|(part, document)| self.read(document.root, &text[part.range()]).objects);
        objects.filter(|object| !object.is_template())
    }
}

impl Object<'_> {
    /// Whether it is a Template whose objects follow it.
    pub(crate) fn is_template(&self) -> bool {
        self.template.is_none() && template::is_template(&self.node)
    }
}

/// Helm or Argo CD makes it apart from the others, and deletes it again.
pub(crate) fn is_hook(object: &Node) -> bool {
    ["helm.sh/hook", "argocd.argoproj.io/hook"].iter().any(|key| object.annotation(key).is_some())
}

/// In any version.
pub(crate) fn is_of_kind(object: &Node, gvk: &Gvk) -> bool {
    gvk.is(Gvk::group_of(object.text("apiVersion")), object.text("kind"))
}

/// What a generator of kustomize's was told to call an object, if its name ends in such a one's hash.
pub(crate) fn name_without_hash<'n>(kind: &str, name: &'n str) -> Option<&'n str> {
    let (stem, hash) = name.rsplit_once('-').filter(|_| matches!(kind, "ConfigMap" | "Secret"))?;
    (hash.len() == 10 && hash.chars().all(|letter| "2456789bcdfghkmt".contains(letter))).then_some(stem)
}

/// A kind such as `AllowList` may be an ordinary custom resource.
pub(crate) fn is_list(object: &Node) -> bool {
    object.text("kind").ends_with("List") && object.get("items").is_some()
}

fn take_members<'a>(holder: &mut Node<'a>, key: &str) -> Vec<Node<'a>> {
    match holder.get_mut(key) {
        Some(Node { value: Value::List(members), .. }) => std::mem::take(members),
        _ => Vec::new(),
    }
}

/// The `apiVersion` and the `kind` of an item of `list`. One that names neither has those of a typed list.
fn type_of_item<'n>(item: &'n Node, list: &'n Node) -> (&'n str, &'n str) {
    let own = (item.text("apiVersion"), item.text("kind"));
    let inherited = (list.text("apiVersion"), list.text("kind").strip_suffix("List").unwrap_or_default());
    let inherits = own == ("", "") && item.is_map() && !inherited.0.is_empty() && !inherited.1.is_empty();
    if inherits { inherited } else { own }
}

fn with_kind_of_list<'a>(mut item: Node<'a>, list: &Node) -> Node<'a> {
    let (api_version, kind) = type_of_item(&item, list);
    if kind != item.text("kind") {
        let span: Span = item.entries().first().map_or(item.span, |first| first.key_span);
        for (key, text) in [("apiVersion", api_version.to_owned()), ("kind", kind.to_owned())] {
            item.insert(Entry::new(key, Value::String(text.into()), span));
        }
    }
    item
}

/// An object where it stands in its document, for those who edit the text or need only a look.
pub(crate) struct Member<'n, 'a> {
    pub route: Route,
    pub node: &'n Node<'a>,
    pub api_version: &'n str,
    pub kind: &'n str,
    /// Its parameters are not filled in.
    pub is_in_template: bool,
}

/// The objects that [`Reader::read`] would find, as they are written. A Template is not among them.
pub(crate) fn members<'n, 'a>(root: &'n Node<'a>) -> Vec<Member<'n, 'a>> {
    let mut found = Vec::new();
    let (api_version, kind) = (root.text("apiVersion"), root.text("kind"));
    add_members(Member { route: Route::default(), node: root, api_version, kind, is_in_template: false }, &mut found);
    found
}

fn add_members<'n, 'a>(holder: Member<'n, 'a>, found: &mut Vec<Member<'n, 'a>>) {
    let is_template = template::is_template(holder.node) && !holder.is_in_template;
    if !is_template && !is_list(holder.node) {
        return found.push(holder);
    }
    let key = if is_template { "objects" } else { "items" };
    for (index, node) in holder.node.list(key).iter().enumerate() {
        let route = holder.route.steps().chain([Step::Field(key), Step::Index(index)]).collect();
        let (api_version, kind) = type_of_item(node, holder.node);
        add_members(
            Member { route, node, api_version, kind, is_in_template: holder.is_in_template || is_template },
            found,
        );
    }
}
