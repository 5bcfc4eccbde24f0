/// JSON whose members keep the order in which they were written, as `JSONEncoder`'s do not.
enum OrderedJSON: Sendable {
    case leaf(any Encodable & Sendable)
    case verbatim(String)
    case members([(key: String, value: OrderedJSON)])

    /// Leaves out the members that are nil.
    init(_ members: KeyValuePairs<String, (any Encodable & Sendable)?>, then nested: [(String, OrderedJSON)] = []) {
        let leaves: [(String, OrderedJSON)] = members.compactMap { key, value in value.map { (key, .leaf($0)) } }
        self = .members(leaves + nested)
    }

    func text() throws -> String {
        switch self {
        case .leaf(let value):
            return String(decoding: try Coding.encode(value), as: UTF8.self)
        case .verbatim(let text):
            return text
        case .members(let members):
            let pairs = try members.map { try "\(Self.leaf($0.key).text()):\($0.value.text())" }
            return "{\(pairs.joined(separator: ","))}"
        }
    }
}
