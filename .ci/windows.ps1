<#
.SYNOPSIS
Tests and times pcheckout on this Windows machine, and writes a verdict with figures to artifacts\windows\verdict.md.
.DESCRIPTION
Needs the .NET 10 SDK and Git for Windows. From an elevated prompt the symlink tests run too. With Visual Studio's
C++ tools the native program is judged, and without them the ReadyToRun one. Only -Installers installs anything.
.EXAMPLE
powershell -ExecutionPolicy Bypass -File .ci\windows.ps1
#>
param(
    # A pcheckout.exe to judge. Without it one is published.
    [string] $Program,

    # The folder that tests/ParallelCheckout.Tests/Packaging/samples.sh wrote. Its MSIs are installed and removed.
    [string] $Installers,

    # A repository for the benchmark. Without it one is generated.
    [string] $Repository
)

$ErrorActionPreference = 'Stop'
$Program, $Installers, $Repository = $Program, $Installers, $Repository | ForEach-Object {
    if ($_) { (Resolve-Path $_).ProviderPath } else { '' }
}
if ((git version) -notmatch 'windows|vfs') { throw 'The git on PATH is the judge, and must be Git for Windows.' }
Set-Location (Split-Path $PSScriptRoot)
$out = Join-Path $PWD.ProviderPath 'artifacts/windows'
if (Test-Path $out) { Remove-Item $out -Recurse -Force }
New-Item $out -ItemType Directory | Out-Null
$env:DOTNET_NOLOGO = $env:DOTNET_CLI_TELEMETRY_OPTOUT = '1'
$outcomes = [ordered]@{}

# Runs a program, keeps what it prints in NAME.log, and notes whether it succeeded.
function Invoke-Step([string] $Name, [string] $File, [string[]] $Arguments) {
    Write-Host "== $Name"

    # Windows PowerShell takes any line on a program's error stream for a failure.
    $ErrorActionPreference = 'Continue'
    $global:LASTEXITCODE = 1
    & $File @Arguments 2>&1 | ForEach-Object { "$_" } | Tee-Object (Join-Path $out "$Name.log") | Out-Host
    $outcomes[$Name] = $LASTEXITCODE -eq 0
    $outcomes[$Name]
}

function Get-Lines([string] $Name, [string] $Pattern = '') {
    $path = Join-Path $out $Name
    if (Test-Path $path) { Get-Content $path -Encoding UTF8 | Where-Object { $_ -match $Pattern } }
}

if (-not $Program) {
    $Program = Join-Path $out 'program/pcheckout.exe'
    $null = Invoke-Step publish dotnet @(
        'publish', 'src/ParallelCheckout.Cli', '-c', 'Release', '--use-current-runtime', '--self-contained',
        '-o', (Split-Path $Program))
}

if ((Test-Path $Program) -and (Invoke-Step build dotnet @('build', 'tests/ParallelCheckout.Tests'))) {
    $tests = 'tests/ParallelCheckout.Tests/bin/Debug/net10.0/ParallelCheckout.Tests.dll', '-noColor'
    $env:PCHECKOUT_INSTALLERS = $Installers
    $null = Invoke-Step tests dotnet ($tests + '-trait-', 'Size=Huge', '-xml', (Join-Path $out 'tests.xml'))

    # The tests that treat pcheckout as a user does, again, with the published program.
    $env:PCHECKOUT_PROGRAM = $Program
    $classes = '*.GitForWindows*', '*.RealWindowsTests', '*.SwitchTests', '*.CloneTests', '*.GrepFlagTests'
    $null = Invoke-Step program-tests dotnet ($tests + ($classes | ForEach-Object { '-class', $_ }))
    $env:PCHECKOUT_PROGRAM = $env:PCHECKOUT_INSTALLERS = $null

    $options = '--pcheckout', $Program, '--out', $out,
        '--only', 'Clone', 'Full', 'Crlf', 'Switch', 'Small', 'Tiny', 'Merge', 'Rebase', 'Stash', 'Workers', 'Terminal'
    if (Get-Command rg -ErrorAction Ignore) { $options += 'Grep' }
    if ($Repository) { $options += '--repo', $Repository }
    $null = Invoke-Step benchmark dotnet (@('run', '-c', 'Release', '--project', 'benchmarks', '--') + $options)
}

# What the figures depend on: the volume, the virus scanner, the kind of build.
$machine = if (Test-Path $Program) { & $Program -C ([IO.Path]::GetTempPath()) doctor }
$passed = $outcomes.Contains('benchmark') -and $outcomes.Values -notcontains $false
@(
    "# pcheckout on Windows: $(if ($passed) { 'passed' } else { 'FAILED' })", ''
    "$([Environment]::OSVersion.VersionString), $(git version)", ''
    $outcomes.Keys | ForEach-Object { "- ${_}: $(if ($outcomes[$_]) { 'passed' } else { "FAILED, see $_.log" })" }
    '', '```'
    'tests.log', 'program-tests.log' | ForEach-Object { Get-Lines $_ '\[FAIL\]|Total: ' }
    Get-Lines tests.log '^ +Needs ' | Group-Object | ForEach-Object { "$($_.Count) skipped: $($_.Name.Trim())" }
    $machine
    '```', ''
    Get-Lines results.md
) | Set-Content (Join-Path $out 'verdict.md') -Encoding UTF8

Get-Lines verdict.md
exit [int](-not $passed)
