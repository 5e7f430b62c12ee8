Register-ArgumentCompleter -Native -CommandName pcheckout -ScriptBlock {
    param($word, $ast, $cursor)
    $before = @($ast.CommandElements | Select-Object -Skip 1 | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { $_.Extent.Text })
    pcheckout completion --word ":$word" '--' @before 2>$null | ForEach-Object {
        # A branch name may hold characters that mean something to PowerShell.
        $text = if ($_ -match '^[\w./-]+$') { $_ } else { "'" + [System.Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($_) + "'" }
        [System.Management.Automation.CompletionResult]::new($text, $_, 'ParameterValue', $_)
    }
}
