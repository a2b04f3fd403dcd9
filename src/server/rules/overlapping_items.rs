use super::Subject;
use crate::base::Topic;
use crate::server::Faults;
use crate::yaml::Node;
use rustc_hash::FxHashMap;

pub(crate) const TOPIC: Topic = Topic {
    id: "overlapping-items",
    summary: "Two ports of a pod, or two files of a volume, get in each other's way",
    details: "The server accepts these with a warning. Of two ports with one name, Services and probes find only the first. \
              Of two files at one path, or one inside the other, only one is written.",
};

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    let ports = Vec::from_iter(
        subject.containers().enumerate().flat_map(|(at, it)| it.list("ports").iter().map(move |port| (at, port))),
    );
    let (mut numbers, mut names) = (FxHashMap::default(), FxHashMap::default());
    for (container, port) in ports.iter().filter(|_| ports.len() > 1) {
        let key = (port.integer("containerPort"), super::duplicate_item::protocol(port));
        let host = |port: &Node| port.integer("hostPort").unwrap_or(0);
        // Within one container it is a `duplicate-list-key`.
        if let Some((other, earlier)) = numbers.insert(key, (container, *port)).filter(|_| key.0.is_some())
            && other != container
            && (host(port) == 0
                || host(earlier) == 0
                || (host(port) == host(earlier) && !(port.is_set("hostIP") && earlier.is_set("hostIP"))))
        {
            report(port, earlier, "another container has this port too", faults);
        }
        if let Some(name) = port.non_zero("name")
            && let Some(earlier) = names.insert(name.text(""), name)
        {
            report(
                name,
                earlier,
                "an earlier port has this name, and is the one that Services and probes find",
                faults,
            );
        }
    }
    for volume in subject.volumes() {
        let mut paths = Vec::new();
        for source in [volume].into_iter().chain(volume.list("projected.sources")) {
            for path in [
                "configMap.items[].path",
                "secret.items[].path",
                "downwardAPI.items[].path",
                "serviceAccountToken.path",
            ] {
                source.each(path, &mut |path| paths.push((Vec::from_iter(path.text("").split_terminator('/')), path)));
            }
        }
        paths.sort_by(|one, other| one.0.cmp(&other.0));
        for [(outer, earlier), (inner, path)] in paths.array_windows() {
            if !outer.is_empty() && inner.starts_with(outer) {
                report(path, earlier, "this path overlaps another of the volume", faults);
            }
        }
    }
}

fn report(node: &Node, other: &Node, message: &str, faults: &mut Faults) {
    faults.warning(TOPIC.id, node, message).related(other.span, "the other");
}
