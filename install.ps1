# Install radar-hooks into an environment of its own and set this machine up.
# Usage: powershell -ExecutionPolicy Bypass -File install.ps1 [VAULT] [--semantic] [--capture] [options of `radar-hooks install`]
# --semantic adds recall by meaning, and --capture reads saved web pages. An upgrade keeps both.
#
# Keep this file ASCII, and double quotes out of arguments: Windows PowerShell 5.1 garbles both.
$ErrorActionPreference = 'Stop'

function Stop-Install($message) {
    [Console]::Error.WriteLine($message)
    exit 1
}

# What a program prints, or nothing if it is missing or fails.
function Get-Answer($program, $arguments) {
    $ErrorActionPreference = 'Continue' # 5.1 would throw at the first line on stderr
    try { $answer = & $program @arguments 2>$null } catch { return }
    if ($LASTEXITCODE -eq 0) { $answer }
}

# Whatever is under WindowsApps either opens the Store or keeps its own private copy of AppData.
# tantivy has no wheel for Windows on ARM, which runs an x64 Python too.
function Find-Python {
    $probe = 'import json, sys, sysconfig; (sys.version_info < (3, 11) or sysconfig.get_platform() == ''win-arm64'') and sys.exit(1); print(json.dumps(sys.executable))'
    foreach ($name in 'py', 'python', 'python3') {
        foreach ($found in @(Get-Command $name -CommandType Application -All -ErrorAction SilentlyContinue)) {
            if ($name -ne 'py' -and $found.Path -match '[\\/]WindowsApps[\\/]') { continue }
            $arguments = @('-I', '-c', $probe)
            if ($name -eq 'py') { $arguments = @('-3') + $arguments }
            # As JSON, since the console's code page would garble an umlaut in the path.
            $answer = @(Get-Answer $found.Path $arguments) -match '^"'
            if (-not $answer) { continue }
            $path = ConvertFrom-Json $answer[0]
            if ($path -notmatch '[\\/]WindowsApps[\\/]') { return $path }
        }
    }
}

$options = @($args | ForEach-Object { "$_" })
if ($options.Count -and $options[0] -in '-h', '--help') {
    Get-Content -LiteralPath $PSCommandPath -TotalCount 3 | ForEach-Object { $_.Substring(2) }
    exit 0
}

$appData = if ($env:LOCALAPPDATA) { $env:LOCALAPPDATA } else { Join-Path $HOME 'AppData\Local' }
$envDir = Join-Path $appData 'radar-hooks\env'
$python = Join-Path $envDir 'Scripts\python.exe'
$program = Join-Path $envDir 'Scripts\radar-hooks.exe'
$config = Join-Path $appData 'radar-hooks\config\config.json'
if ($env:XDG_CONFIG_HOME -and [IO.Path]::IsPathRooted($env:XDG_CONFIG_HOME)) {
    $config = Join-Path $env:XDG_CONFIG_HOME 'radar-hooks\config.json'
}

# This option is the script's own: `install` has nothing to set up for it.
$plain, $withMeaning = '', '[semantic]'
if ($options -contains '--capture' -or (Test-Path -LiteralPath (Join-Path $envDir 'Lib\site-packages\trafilatura'))) {
    $plain, $withMeaning = '[capture]', '[capture,semantic]'
}
$options = @($options | Where-Object { $_ -ne '--capture' })

if ($options.Count -and -not $options[0].StartsWith('-')) {
    $options = @('--vault') + $options
}
elseif (-not ($env:RADAR_VAULT -or ($options -match '^--vault(=|$)') -or (Test-Path -LiteralPath $config))) {
    # A repeat run is an upgrade, and keeps the vault in use.
    $options = @('--vault', (Join-Path $HOME 'radar-notes'), '--create') + $options
}
# Tab completion ends a folder with a backslash, which in 5.1 escapes the quote around a path with a space.
$options = @($options | ForEach-Object { if ($_ -match ' ') { $_.TrimEnd('\') } else { $_ } })

# Windows cannot replace what our servers have loaded. They leave once their addresses are gone.
$servers = Join-Path $appData 'radar-hooks\state\runtime'
if ($env:XDG_STATE_HOME -and [IO.Path]::IsPathRooted($env:XDG_STATE_HOME)) {
    $servers = Join-Path $env:XDG_STATE_HOME 'radar-hooks\runtime'
}
if (Test-Path -LiteralPath $servers) {
    Remove-Item -LiteralPath $servers -Recurse -Force -ErrorAction SilentlyContinue
    Start-Sleep -Seconds 2
}

Write-Output "Installing radar-hooks into $envDir"
$uv = Get-Command uv -CommandType Application -ErrorAction SilentlyContinue | Select-Object -First 1
# From here on exit codes decide: with stderr redirected, 5.1 would take a program's warning for a failure.
$ErrorActionPreference = 'Continue'
# An upgrade keeps the better search if this environment has it, even when its Python is gone.
$runtime = Join-Path $envDir 'Lib\site-packages\onnxruntime'
$hadRuntime = Test-Path -LiteralPath $runtime
$isUsable = 'import importlib.util as u, sysconfig; (sysconfig.get_platform() != ''win-arm64'' or u.find_spec(''tantivy'')) and print(1)'
if (-not (Get-Answer $python @('-I', '-c', $isUsable))) {
    $base = Find-Python
    if (-not $base -and -not $uv) {
        Stop-Install "radar-hooks needs uv, or Python 3.11 or newer for x64 that is not the Microsoft Store's. Neither is on the PATH."
    }
    if (Test-Path -LiteralPath $envDir) { Remove-Item -LiteralPath $envDir -Recurse -Force -ErrorAction Stop }
    if (-not $uv) { & $base -I -m venv $envDir }
    elseif ($base) { & $uv.Path venv --quiet --python $base $envDir }
    else { & $uv.Path venv --quiet --python-preference only-managed --python cpython-3.13-windows-x86_64-none $envDir }
    if ($LASTEXITCODE) { Stop-Install "Cannot make a virtual environment in $envDir." }
}

$semantic = ($options -match '^--(semantic|model)(=|$)') -or $hadRuntime
function Install-Package($package) {
    if ($uv) {
        & $uv.Path pip install --quiet --compile-bytecode --python $python --reinstall-package radar-hooks "$package"
    }
    else {
        if (-not (Get-Answer $python @('-I', '-m', 'pip', '--version'))) { & $python -I -m ensurepip | Out-Null }
        & $python -I -m pip install --quiet --disable-pip-version-check --no-warn-script-location "$package"
    }
}
if (-not $semantic -or $options -contains '--no-semantic') { Install-Package ($PSScriptRoot + $plain) }
else {
    Install-Package ($PSScriptRoot + $withMeaning)
    if ($LASTEXITCODE) {
        if (-not (Test-Path -LiteralPath $runtime)) {
            [Console]::Error.WriteLine('Recall by meaning stays off: its packages cannot be installed for this Python.')
            [Console]::Error.WriteLine('Most often onnxruntime has no wheel for it yet. Plain recall is installed instead.')
            $previous = ''
            $kept = foreach ($word in $options) {
                if ($previous -ne '--model' -and $word -notmatch '^--(semantic|model)(=|$)') { $word }
                $previous = $word
            }
            $options = @($kept | Where-Object { $null -ne $_ }) + '--no-semantic'
        }
        Install-Package ($PSScriptRoot + $plain)
    }
}
if ($LASTEXITCODE) { Stop-Install 'Cannot install radar-hooks. If a file is in use, close your agents and try again.' }

# A copy, since a link needs privileges. The launcher holds the path of its environment.
$bin = Join-Path $HOME '.local\bin'
try {
    [void][IO.Directory]::CreateDirectory($bin)
    [IO.File]::Copy($program, (Join-Path $bin 'radar-hooks.exe'), $true)
    if (("$env:PATH".Split([IO.Path]::PathSeparator) | ForEach-Object { $_.TrimEnd('\') }) -notcontains $bin) {
        Write-Output "To call radar-hooks by name, add $bin to your PATH."
    }
}
catch {
    Write-Output "Cannot put a launcher into $bin. Call radar-hooks as: & '$program'"
}
& $program install @options
exit $LASTEXITCODE
