/// The JSON Schema of a tool's arguments, or of one of them. A dictionary literal is an object:
///
///     let parameters: NeedleSchema = ["minutes": .integer(minimum: 1), "label": .string().optional]
public struct NeedleSchema: Sendable {
    private let json: OrderedJSON
    private var isRequired = true

    /// The same schema, for a property that may be absent.
    public var optional: Self {
        Self(json: json, isRequired: false)
    }

    /// Any schema, as JSON text.
    public static func json(_ text: String) -> Self {
        Self(json: .verbatim(text))
    }

    /// Text, copied as it was said. A `format` such as `"date"`, `"time"` or `"date-time"` converts it instead.
    public static func string(
        _ description: String? = nil, format: String? = nil, pattern: String? = nil, minLength: Int? = nil,
        maxLength: Int? = nil
    ) -> Self {
        Self([
            "type": "string", "description": description, "format": format, "pattern": pattern,
            "minLength": minLength, "maxLength": maxLength,
        ])
    }

    public static func integer(
        _ description: String? = nil, minimum: Int64? = nil, maximum: Int64? = nil, multipleOf: Int64? = nil
    ) -> Self {
        Self([
            "type": "integer", "description": description, "minimum": minimum, "maximum": maximum,
            "multipleOf": multipleOf,
        ])
    }

    public static func number(
        _ description: String? = nil, minimum: Double? = nil, maximum: Double? = nil, multipleOf: Double? = nil
    ) -> Self {
        Self([
            "type": "number", "description": description, "minimum": minimum, "maximum": maximum,
            "multipleOf": multipleOf,
        ])
    }

    public static func boolean(_ description: String? = nil) -> Self {
        Self(["type": "boolean", "description": description])
    }

    /// One of some strings.
    public static func choice(_ description: String? = nil, of values: [String]) -> Self {
        Self(["type": "string", "description": description, "enum": values])
    }

    /// One of an enumeration's cases.
    public static func choice<Choice: CaseIterable & RawRepresentable<String>>(
        _ description: String? = nil, of type: Choice.Type
    ) -> Self {
        choice(description, of: type.allCases.map(\.rawValue))
    }

    public static func array(
        _ description: String? = nil, of items: Self, minItems: Int? = nil, maxItems: Int? = nil,
        uniqueItems: Bool? = nil
    ) -> Self {
        Self(
            [
                "type": "array", "description": description, "minItems": minItems, "maxItems": maxItems,
                "uniqueItems": uniqueItems,
            ], then: [("items", items.json)])
    }

    /// An object whose properties are required unless they are ``optional``.
    public static func object(_ description: String? = nil, properties: [(String, Self)]) -> Self {
        let required: [String] = properties.filter { $0.1.isRequired }.map { $0.0 }
        return Self(
            ["type": "object", "description": description, "required": required],
            then: [("properties", .members(properties.map { ($0.0, $0.1.json) }))])
    }

    /// The declaration of a tool that has these parameters.
    func declaration(name: String, description: String, confirm: Bool = false, allowText: Bool = false) throws -> String
    {
        let tool = OrderedJSON(
            ["name": name, "description": description, "confirm": confirm, "allow_text": allowText],
            then: [("parameters", json)])
        do {
            return try tool.text()
        } catch is EncodingError {
            throw NeedleError.invalidSchema("tool \"\(name)\": a number in the schema is not finite")
        }
    }
}

extension NeedleSchema: ExpressibleByDictionaryLiteral {
    public init(dictionaryLiteral properties: (String, NeedleSchema)...) {
        self = .object(properties: properties)
    }

    private init(
        _ keywords: KeyValuePairs<String, (any Encodable & Sendable)?>, then nested: [(String, OrderedJSON)] = []
    ) {
        self.init(json: OrderedJSON(keywords, then: nested))
    }
}
