use crate::Done;
use crate::schema::domain;

domain! {
    "CSS"
    commands {
        Disable = "disable" {} -> Done;
        Enable = "enable" {} -> Done;
        GetComputedStyleForNode = "getComputedStyleForNode" { node_id: i64 } -> ComputedStyle;
        GetMatchedStylesForNode = "getMatchedStylesForNode" { node_id: i64 } -> MatchedStyles;
        GetStyleSheetText = "getStyleSheetText" { style_sheet_id: String } -> StyleSheetText;
        StartRuleUsageTracking = "startRuleUsageTracking" {} -> Done;
        StopRuleUsageTracking = "stopRuleUsageTracking" {} -> Done;
        TakeCoverageDelta = "takeCoverageDelta" {} -> RuleUsages;
    }
    events {
        StyleSheetAdded = "styleSheetAdded" { header: StyleSheetHeader }
    }
    received {
        /// The condition or name of an at-rule.
        AtRule { text: String = default }
        ComputedProperty { name: String, value: String }
        ComputedStyle { computed_style: Vec<ComputedProperty> }
        InheritedStyles { inline_style: Style = default, matched_rules as "matchedCSSRules": Vec<RuleMatch> = default }
        MatchedStyles {
            inline_style: Style = default,
            attributes_style: Style = default,
            matched_rules as "matchedCSSRules": Vec<RuleMatch> = default,
            pseudo_elements: Vec<PseudoElementMatches> = default,
            inherited: Vec<InheritedStyles> = default,
        }
        Property {
            name: String,
            value: String,
            important: bool = default,
            parsed_ok: Option<bool>,
            disabled: bool = default,
            range: Option<SourceRange>,
            longhand_properties: Vec<Property> = default,
        }
        PseudoElementMatches { pseudo_type: String, matches: Vec<RuleMatch> }
        /// Each list of what surrounds the rule runs from the inside out, and `rule_types` says how they interleave.
        Rule {
            style_sheet_id: String = default,
            selector_list: SelectorList,
            origin: String,
            style: Style,
            rule_types: Vec<String> = default,
            media: Vec<AtRule> = default,
            supports: Vec<AtRule> = default,
            container_queries: Vec<AtRule> = default,
            layers: Vec<AtRule> = default,
            scopes: Vec<AtRule> = default,
            nesting_selectors: Vec<String> = default,
        }
        RuleMatch { rule: Rule, matching_selectors: Vec<usize> }
        /// Offsets count UTF-16 units.
        RuleUsage { style_sheet_id: String, start_offset: f64, end_offset: f64, used: bool }
        RuleUsages { coverage: Vec<RuleUsage> }
        Selector { text: String, range: Option<SourceRange> }
        SelectorList { selectors: Vec<Selector> }
        SourceRange { start_line: i64, start_column: i64 }
        Style { css_properties: Vec<Property> = default }
        StyleSheetHeader {
            style_sheet_id: String,
            source_url as "sourceURL": String,
            source_map_url as "sourceMapURL": String = default,
            has_source_url as "hasSourceURL": bool = default,
            owner_node: Option<i64>,
            is_inline: bool = default,
            is_mutable: bool = default,
            is_constructed: bool = default,
            start_line: f64 = default,
        }
        StyleSheetText { text: String }
    }
}
