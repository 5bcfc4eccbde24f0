// The typed responses, from the core's output.

extension NeedleCall {
    init(output json: NeedleValue) throws {
        name = try required(json["name"]?.string)
        arguments = try required(json["arguments"]?.object)
    }
}

extension NeedleResponse {
    init(output json: NeedleValue) throws {
        type = try required(json["type"]?.string.flatMap(Kind.init))
        success = try required(json["success"]?.bool)
        error = json["error"]?.string
        errorCode = try json["error_code"]?.string.map { try required(ErrorCode(rawValue: $0)) }
        functionCalls = try required(json["function_calls"]?.array).map(NeedleCall.init(output:))
        withheld = try required(json["withheld"]?.array).map(Withheld.init(output:))
        evidence = try required(json["evidence"]?.array).map {
            try required($0.object).mapValues(Evidence.init(output:))
        }
        amends = try required(json["amends"]?.bool)
        text = json["text"]?.string
        results = json["results"]?.array
        reasoning = try required(json["reasoning"]?.string)
        confidence = json["confidence"]?.number
        prefillTokensPerSecond = try required(json["prefill_tps"]?.number)
        decodeTokensPerSecond = try required(json["decode_tps"]?.number)
        peakMegabytes = try required(json["peak_ram_mb"]?.number)
        model = try ModelName(output: required(json["model"]))
        usage = try Usage(output: required(json["usage"]))
    }
}

extension NeedleResponse.Withheld {
    fileprivate init(output json: NeedleValue) throws {
        name = try required(json["name"]?.string)
        arguments = try required(json["arguments"]?.object)
        reason = try required(json["reason"]?.string.flatMap(Reason.init))
        fields = try required(json["fields"]?.array).map { try required($0.string) }
    }
}

extension NeedleResponse.Evidence {
    fileprivate init(output json: NeedleValue) throws {
        source = try required(json["source"]?.string.flatMap(Source.init))
        text = try required(json["text"]?.string)
        start = json["start"]?.integer.map { Int($0) }
        end = json["end"]?.integer.map { Int($0) }
        probability = try required(json["probability"]?.number)
    }
}

extension NeedleResponse.ModelName {
    fileprivate init(output json: NeedleValue) throws {
        name = try required(json["name"]?.string)
        version = try required(json["version"]?.string)
    }
}

extension NeedleResponse.Usage {
    fileprivate init(output json: NeedleValue) throws {
        inputTokens = try Int(required(json["input_tokens"]?.integer))
        outputTokens = try Int(required(json["output_tokens"]?.integer))
        latencyMilliseconds = try required(json["latency_ms"]?.number)
    }
}
